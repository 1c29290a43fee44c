"""The sweep step that reminds people of a case's deadlines.

It keeps no state but the ledger, so it catches up after an outage and follows a corrected time.
"""

import logging
from collections.abc import Iterator

from alerts.addresses import Address, address_of, channels, deputies, managers, parties
from alerts.cases.checks import possible_owners
from alerts.cases.stages import Filing
from alerts.ledger import record
from alerts.models.cases import Case
from alerts.models.ledger import Kind, Notification
from core.projects.models import VULNERABILITY_CONTACT
from core.tenancy.identity import in_tenant

log = logging.getLogger(__name__)


def remind() -> None:
    for case in Case.objects.filter(status=Case.Status.OPEN).select_related("tenant", "project"):
        try:
            with in_tenant(case.tenant_id):
                for filing in case.filings:
                    remind_of(case, filing)
        except Exception:
            log.exception("The reminders of case %s could not be recorded.", case.pk)


def remind_of(case: Case, filing: Filing) -> None:
    if not (filing.due and (urgency := filing.urgency)):
        return
    occurrence = f"case:{case.pk}:{filing.stage}:{filing.due:%Y%m%dT%H%M%S}"
    rows = Notification.objects.filter(kind=Kind.CASE_REMINDER, occurrence=occurrence, stage=urgency)
    told = {email.lower() for email in rows.values_list("recipient_email", flat=True)}
    record(
        Kind.CASE_REMINDER,
        tenant=case.tenant,
        project=case.project,
        occurrence=occurrence,
        stage=urgency,
        to=[address for address in audience(case, urgency) if address.email.lower() not in told],
        facts={
            "case": str(case.uid),
            "title": case.title,
            "drill": case.drill,
            "filing": filing.stage.value,
            "due": filing.due.isoformat(),
        },
    )


def audience(case: Case, urgency: str) -> Iterator[Address]:
    """The managers stand in for an owner who has left."""
    owner = possible_owners(case.project).filter(pk=case.owner_id or 0).first()
    yield from [address_of(owner)] if owner else managers(case.project)
    yield from parties(case.project, VULNERABILITY_CONTACT)
    yield from channels(case.project)
    if urgency == "overdue":
        yield from deputies(case.project)
