"""The home page's countdown."""

from datetime import UTC, datetime
from typing import NamedTuple

from alerts.cases.stages import Filing
from alerts.models.cases import Case
from core.models import Membership
from core.projects.access import visible

NEVER = datetime.max.replace(tzinfo=UTC)


class Countdown(NamedTuple):
    case: Case
    filing: Filing


def countdown(member: Membership) -> list[Countdown]:
    """Each open case with its next filing: real cases before drills, then the nearest deadline first."""
    cases = visible(Case.objects.filter(status=Case.Status.OPEN), member).select_related("tenant", "project")
    rows = [Countdown(case, filing) for case in cases if (filing := case.next_filing)]
    return sorted(rows, key=lambda row: (row.case.drill, row.filing.due or NEVER))
