"""Recording that a message is owed. Call inside the transaction that causes it."""

from collections.abc import Iterable
from typing import Any

from alerts.addresses import Address
from alerts.models.alerts import Alert
from alerts.models.ledger import Kind, Notification
from core.models import Project, Tenant
from core.work.queues import wake
from scans.models.runs import Run

PRIORITY = {
    Kind.SCAN_ALERT: 0,
    Kind.ESCALATION: 0,
    Kind.CASE_REMINDER: 0,
    Kind.TEST: 1,
    Kind.INVITATION: 1,
    Kind.SUPPORT_END: 2,
    Kind.BATCH_SUMMARY: 2,
    Kind.JOB_REMINDER: 3,
}


def record(
    kind: Kind,
    *,
    tenant: Tenant,
    project: Project | None,
    occurrence: str,
    stage: str,
    to: Iterable[Address],
    facts: dict[str, Any],
    run: Run | None = None,
    alert: Alert | None = None,
) -> None:
    """Whoever already has this stage of this occurrence does not get it again."""
    rows = [
        Notification(
            tenant=tenant,
            project=project,
            kind=kind,
            occurrence=occurrence,
            stage=stage,
            recipient_email=address.email,
            recipient_label=address.label,
            language=address.language or tenant.language,
            time_zone=address.time_zone or tenant.time_zone,
            facts=facts,
            priority=PRIORITY[kind],
            run=run,
            alert=alert,
        )
        for address in to
    ]
    if rows:
        Notification.objects.bulk_create(rows, ignore_conflicts=True)
        wake("mail")
