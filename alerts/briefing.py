"""One summary of what is open, for a recipient who has not been told of all of it."""

import logging
from collections import defaultdict
from typing import Any

from django.db import transaction

from alerts.audience import audience
from alerts.models.alerts import Alert
from alerts.models.ledger import Kind, Notification
from alerts.raising import alarming, items_of, raise_alert
from core.models import Participant, Party
from core.tenancy.identity import in_tenant
from scans.models.targets import Target

log = logging.getLogger(__name__)


def party_saved(instance: Party, **kwargs: Any) -> None:
    if instance.email:
        flag(project=instance.project_id, recipients__party_role=instance.role_id)


def participant_saved(instance: Participant, created: bool, **kwargs: Any) -> None:
    if created:  # someone who left stays listed, and may come back
        flag(project=instance.project_id, recipients__user=instance.user_id)


def flag(**listing: int) -> None:
    Target.objects.filter(**listing).update(recipients_changed=True)


def brief_new_recipients() -> None:
    for pk, tenant_id in Target.objects.filter(recipients_changed=True).values_list("pk", "tenant"):
        try:
            with in_tenant(tenant_id):
                brief(pk)
        except Exception:
            log.exception("The new recipients of target %s could not be briefed.", pk)


@transaction.atomic
def brief(pk: int) -> None:
    # The update takes the lock under which scans commit, so both never announce the same finding.
    if not Target.objects.filter(pk=pk, recipients_changed=True).update(recipients_changed=False):
        return
    if not (items := items_of(alarming(pk))):
        return
    target = Target.objects.select_related("project", "last_run").get(pk=pk)
    told = who_was_told(target)
    untold = [
        address
        for address in audience(target) or ()
        if any(not item.announced_severity or address.email.lower() not in told[item.pk] for item in items)
    ]
    if untold and target.last_run:
        target.last_run.target = target
        raise_alert(target.last_run, items, to=untold, summary=True)


def who_was_told(target: Target) -> dict[int, set[str]]:
    """Per finding, the addresses that the ledger holds for the latest news of it."""
    alerts = Alert.objects.filter(run__target=target).order_by("pk")
    recipients = defaultdict(set)
    rows = Notification.objects.filter(
        alert__in=alerts.values("pk"), alert__isnull=False, kind=Kind.SCAN_ALERT
    )
    for alert_id, email in rows.values_list("alert", "recipient_email"):
        recipients[alert_id].add(email.lower())
    told: dict[int, set[str]] = defaultdict(set)
    for alert in alerts.defer("facts"):
        for pk in alert.finding_ids:
            told[pk] = recipients[alert.pk] | (told[pk] if alert.summary else set())
    return told
