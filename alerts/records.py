"""What the records page and the API share: narrowing the ledger, and counting it."""

from typing import TypedDict

from django.db.models import QuerySet

from alerts.models.ledger import Notification
from core.projects.listing import capped_count

Result = Notification.Result
Rows = QuerySet[Notification]


class Counts(TypedDict):
    """Each stops at 10,000."""

    all: int
    sent: int
    failed: int


def with_result(rows: Rows, result: str) -> Rows:
    # The second condition says the same, and is the one that has an index.
    waiting = {"available_at__isnull": False} if result == Result.PENDING else {}
    return rows.filter(result=result, **waiting)


def counts(rows: Rows) -> Counts:
    return {
        "all": capped_count(rows),
        "sent": capped_count(with_result(rows, Result.SENT)),
        "failed": capped_count(with_result(rows, Result.FAILED)),
    }
