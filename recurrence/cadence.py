"""When a recurrence falls due. Every occurrence is counted from the anchor, so nothing drifts."""

from calendar import monthrange
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

MONTHS = {"monthly": 1, "quarterly": 3, "semi_annually": 6, "annually": 12}
MEAN_MONTH = timedelta(days=365.2425 / 12)
LENGTHS = {
    "hourly": timedelta(hours=1),
    "daily": timedelta(days=1),
    "weekly": timedelta(weeks=1),
    **{unit: months * MEAN_MONTH for unit, months in MONTHS.items()},
}
YEARS = range(1970, 2201)  # of an anchor


def longest_interval(unit: str) -> int:
    """A hundred years, which keeps every date that we compute inside the calendar."""
    return 100 * LENGTHS["annually"] // LENGTHS[unit]


class Step(NamedTuple):
    due_at: datetime  # of the round that starts
    next_due_at: datetime
    skipped: int


class Cadence(NamedTuple):
    unit: str
    interval: int
    anchor: datetime  # aware, and reading as the zone's wall clock
    zone: ZoneInfo

    def occurrence(self, number: int) -> datetime:
        """In UTC. Number 0 is the anchor."""
        unit, interval, anchor, zone = self
        if unit == "hourly" or number == 0:
            return anchor.astimezone(UTC) + number * interval * LENGTHS[unit]
        if unit in MONTHS:
            year, month = divmod(anchor.year * 12 + anchor.month - 1 + number * interval * MONTHS[unit], 12)
            day = anchor.day if anchor.day <= 28 else min(anchor.day, monthrange(year, month + 1)[1])
            wall = anchor.replace(year, month + 1, day)
        else:
            wall = anchor + number * interval * LENGTHS[unit]
        # With fold 0, a time in a gap lands after the gap, and a repeated time is its first instance.
        return datetime.combine(wall, wall.time(), zone).astimezone(UTC)

    def count_until(self, moment: datetime) -> int:
        """How many occurrences are not after the moment; so, the number of the first that is."""
        if self.interval < 1:
            raise ValueError(f"The interval is {self.interval}, and must be 1 or more.")
        count = max(0, (moment - self.anchor) // (self.interval * LENGTHS[self.unit]) + 1)
        # The estimate is off only by short months and clock changes.
        while count and self.occurrence(count - 1) > moment:
            count -= 1
        while self.occurrence(count) <= moment:
            count += 1
        return count

    def after(self, moment: datetime) -> datetime:
        return self.occurrence(self.count_until(moment))

    def step(self, due_at: datetime, now: datetime) -> Step:
        """However many occurrences have passed since `due_at`, the latest one starts a round."""
        count = self.count_until(now)
        latest = self.occurrence(count - 1) if count else due_at
        if latest <= due_at:
            return Step(due_at, self.occurrence(count), 0)
        return Step(latest, self.occurrence(count), count - self.count_until(due_at))
