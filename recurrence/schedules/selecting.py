"""Which targets a firing scans."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from core.models import Project
from recurrence.models.schedules import Schedule
from scans.batches import FAILED
from scans.models.runs import Run
from scans.models.targets import Target


def selected(schedule: Schedule) -> QuerySet[Target]:
    targets = Target.objects.filter(project__status=Project.Status.ACTIVE)
    match schedule.selector:
        case Schedule.Selector.ALL:
            return targets
        case Schedule.Selector.PROJECT:
            return targets.filter(project=schedule.scope)
        case Schedule.Selector.TAG:
            return targets.filter(tags__name=schedule.tag)
    return targets.filter(pk__in=schedule.targets.all())


def inside(start: datetime, now: datetime, *, value: int, unit: str, on_the_clock: bool) -> bool:
    # The sweep starts a batch some seconds late, which must not make the next punctual firing look early.
    if on_the_clock:
        start = start.replace(second=0, microsecond=0)
    return now - start < timedelta(**{unit: value}) and value > 0


def resting(schedule: Schedule, now: datetime, *, on_the_clock: bool) -> set[int]:
    """Targets that this schedule scanned with their present tool inside that tool's minimum interval."""
    targets: set[int] = set()
    for tool, interval in schedule.tool_intervals.items():
        since = now - timedelta(**{interval["unit"]: interval["value"]})
        firings = schedule.firings.filter(fired_at__gt=since).values_list("batch", "fired_at")
        batches = [batch for batch, at in firings if inside(at, now, **interval, on_the_clock=on_the_clock)]
        runs = Run.objects.filter(batches__in=batches, tool=tool, target__tool=tool).exclude(FAILED)
        targets.update(runs.values_list("target", flat=True))
    return targets
