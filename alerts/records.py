"""What the records page and the API share: narrowing the ledger, and counting it."""

from typing import TypedDict

from django.db.models import QuerySet

from alerts.delivery import is_address
from alerts.models.ledger import LISTED, Kind, Notification
from core.projects.listing import capped_count
from scans.engine.bulk import among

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


def addressed_like(rows: Rows, text: str) -> Rows:
    """Whole addresses have an index, so a part of one is first turned into them."""
    text = text.strip().lower().replace("\0", "")
    if is_address(text):
        return rows.filter(address=text)
    addresses = rows.filter(address__contains=text).order_by().values_list("address", flat=True).distinct()
    return rows.filter(address__in=among(addresses, "text"))


def counts(rows: Rows) -> Counts:
    return {
        "all": capped_count(rows),
        "sent": capped_count(rows.filter(result=Result.SENT)),
        "failed": capped_count(rows.filter(result=Result.FAILED)),
    }
