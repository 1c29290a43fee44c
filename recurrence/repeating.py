"""Changing a job's recurrence, and what that does to its next due time."""

from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from core.tenancy.zones import validate_zone
from recurrence.cadence import LENGTHS, YEARS, longest_interval
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job

COLUMNS = ("unit", "interval", "starts_at", "time_zone", "auto_execute")


def recurrence_of(job: Job) -> dict[str, Any] | None:
    """As JSON."""
    return {name: getattr(job, name) for name in COLUMNS} | {"starts_at": job.anchor} if job.repeats else None


def only_for_scans() -> ValidationError:
    return ValidationError(_("Only a scan job can have auto-execute or alert recipients."), "GRC_400144")


def check_unit(job: Job, unit: str) -> None:
    offered = list(Frequency.objects.filter(enabled=True).values_list("code", flat=True))
    if unit not in offered and not (job.repeats and unit == job.unit):
        raise ValidationError(
            _("Choose one of these units: %(units)s."), "GRC_400141", {"units": ", ".join(offered)}
        )


def check_interval(interval: Any, unit: str) -> None:
    if type(interval) is not int or interval < 1:
        raise ValidationError(_("The interval must be a whole number, 1 or more."), "GRC_400142")
    if unit in LENGTHS and interval > longest_interval(unit):
        raise ValidationError(_("Rounds can be at most 100 years apart."), "max_value")


def read_start(value: datetime | date | str | None) -> datetime:
    if not value:
        raise ValidationError(_("A job that repeats needs a start time."), "GRC_400143")
    try:
        moment = parse_datetime(value.strip()) if isinstance(value, str) else value
    except ValueError:
        moment = None
    if not isinstance(moment, date):
        raise ValidationError(_("Write the start time like 2027-01-31 09:00."), "invalid")
    if moment.year not in YEARS:
        raise ValidationError(
            _("The start time must be in the years %(first)s to %(last)s."),
            "out_of_range",
            {"first": YEARS[0], "last": YEARS[-1]},
        )
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())


def check(job: Job, wanted: Mapping[str, Any]) -> None:
    checks: dict[str, Callable[[], object]] = {
        "unit": lambda: check_unit(job, wanted["unit"]),
        "interval": lambda: check_interval(wanted["interval"], wanted["unit"]),
        "starts_at": lambda: read_start(wanted["starts_at"]),
        "time_zone": lambda: validate_zone(wanted["time_zone"]),
    }
    errors = {}
    for name, test in checks.items():
        try:
            test()
        except ValidationError as error:
            errors[name] = error
    if job.kind != Job.Kind.SCAN:
        errors |= {
            name: only_for_scans() for name in ("auto_execute", "alert_recipients") if wanted.get(name)
        }
    if errors:
        raise ValidationError({f"recurrence.{name}": error for name, error in errors.items()})


def set_recurrence(job: Job, changes: Mapping[str, Any] | None) -> None:
    """Lay the changes over a locked job's recurrence, or switch it off. The caller saves the job."""
    if changes is None:
        job.repeats, job.auto_execute, job.next_due_at, job.error = False, False, None, ""
        return
    wanted = {name: getattr(job, name) for name in COLUMNS} | dict(changes)
    wanted["unit"] = wanted["unit"] or job.project.default_frequency
    wanted["time_zone"] = wanted["time_zone"] or job.tenant.time_zone
    check(job, wanted)

    zone, start, old = ZoneInfo(wanted["time_zone"]), read_start(wanted["starts_at"]), job.starts_at
    start = (start.astimezone(zone) if start.tzinfo else start.replace(tzinfo=zone)).replace(microsecond=0)
    new_zone = wanted["time_zone"] != job.time_zone
    same_instant = old is not None and start.astimezone(UTC) == old
    # 09:00 moved to another zone is a new zone, not a new anchor.
    same_wall = old is not None and start.replace(tzinfo=None) == old.replace(tzinfo=None)
    new_anchor = not (same_instant or (same_wall and new_zone))
    new_rhythm = new_zone or (True, wanted["unit"], wanted["interval"]) != (
        job.repeats,
        job.unit,
        job.interval,
    )

    job.repeats, job.unit, job.interval = True, wanted["unit"], wanted["interval"]
    job.time_zone, job.auto_execute = wanted["time_zone"], bool(wanted["auto_execute"])
    if new_anchor or new_zone:
        job.anchor = start.isoformat()
    now = timezone.now()
    if new_anchor:
        job.next_due_at = start.astimezone(UTC)
    elif new_rhythm and not (job.next_due_at and job.next_due_at <= now):
        job.next_due_at = job.cadence.after(now)
    if new_anchor or new_rhythm:
        job.error = ""
