"""The deadlines of Article 14 of the Cyber Resilience Act. Every result is in UTC."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

# The share of the time allowed at which each reminder is owed, most urgent first.
URGENCIES = {"overdue": 1.0, "nine_tenths": 0.9, "half": 0.5}


class Clock(NamedTuple):
    start: datetime
    due: datetime

    def spent(self, now: datetime) -> float:
        return (now - self.start) / (self.due - self.start)

    def urgency(self, now: datetime) -> str | None:
        """A threshold, not a moment to hit, so an outage skips nothing."""
        return next((name for name, share in URGENCIES.items() if self.spent(now) >= share), None)


def lasting(start: datetime, span: timedelta) -> Clock:
    start = start.astimezone(UTC)  # Python would add on the wall clock of any other zone
    return Clock(start, start + span)


def early_warning(aware_at: datetime) -> Clock:
    return lasting(aware_at, timedelta(hours=24))


def notification(aware_at: datetime) -> Clock:
    return lasting(aware_at, timedelta(hours=72))


def vulnerability_report(remedy_at: datetime | None) -> Clock | None:
    return lasting(remedy_at, timedelta(days=14)) if remedy_at else None


def incident_report(notified_at: datetime | None, zone: tzinfo) -> Clock | None:
    """One calendar month, clamped to the end of a shorter one."""
    if notified_at is None:
        return None
    local = notified_at.astimezone(zone) + relativedelta(months=1)
    # Where a clock change makes that time of day doubtful, take the earlier reading.
    due = min(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    return Clock(notified_at.astimezone(UTC), due)
