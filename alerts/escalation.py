"""Tells a project's deputies, once, of an alert that nobody acknowledged in time."""

import logging
from datetime import timedelta

from django.db import transaction
from django.db.models import Case, When
from django.utils import timezone

from alerts.addresses import channels, deputies
from alerts.models.alerts import Alert
from alerts.models.ledger import Kind
from alerts.raising import record_alert
from core.tenancy.identity import in_tenant

log = logging.getLogger(__name__)
# Setting a limit later reaches back this far, rather than escalating every alert there ever was.
REACH_BACK = timedelta(days=7)


def escalate() -> None:
    now = timezone.now()
    limit = Case(
        When(exploited=True, then="project__exploited_ack_hours"), default="project__other_ack_hours"
    )
    awaited = Alert.objects.filter(awaited=True).annotate(hours=limit)
    awaited.filter(hours=None, raised_at__lt=now - REACH_BACK).update(awaited=False)
    for pk, tenant_id, raised_at, hours in awaited.filter(hours__isnull=False).values_list(
        "pk", "tenant", "raised_at", "hours"
    ):
        try:
            if raised_at + timedelta(hours=hours) <= now:
                with in_tenant(tenant_id):
                    tell_deputies(pk, hours)
        except Exception:
            log.exception("Alert %s could not be escalated.", pk)


@transaction.atomic
def tell_deputies(pk: int, hours: int) -> None:
    if Alert.objects.filter(pk=pk, awaited=True).update(awaited=False, escalated_at=timezone.now()):
        alert = Alert.objects.select_related("project", "run__tenant").get(pk=pk)
        record_alert(
            Kind.ESCALATION, alert, to=deputies(alert.project) + channels(alert.project), hours=hours
        )
