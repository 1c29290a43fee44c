"""What the records page and the API share: narrowing the ledger, and counting it."""

from typing import TypedDict

from django.db.models import QuerySet

from alerts.models.ledger import LISTED, Kind, Notification
from core.projects.listing import capped_count

Result = Notification.Result
Rows = QuerySet[Notification]


class Counts(TypedDict):
    """Each stops at 10,000."""

    all: int
    sent: int
    failed: int


def of_kind(rows: Rows, kind: str | None) -> Rows:
    """With no kind, all but job reminders."""
    # Beside a kind LISTED adds nothing, but lets the database use its small index.
    rows = rows if kind == Kind.JOB_REMINDER else rows.filter(LISTED)
    return rows.filter(kind=kind) if kind else rows


def counts(rows: Rows) -> Counts:
    return {
        "all": capped_count(rows),
        "sent": capped_count(rows.filter(result=Result.SENT)),
        "failed": capped_count(rows.filter(result=Result.FAILED)),
    }
