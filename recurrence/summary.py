"""A job's recurrence in words, in the reader's language and zone."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.projects.models import Unit
from recurrence.models.jobs import Job

PREVIEW = 5


def when(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M}"


def rhythm(unit: str, interval: int) -> str:
    if interval == 1:
        return str(dict(Unit.choices).get(unit, unit))
    phrases: dict[str, str] = {
        Unit.HOURLY: _("Every %(count)s hours"),
        Unit.DAILY: _("Every %(count)s days"),
        Unit.WEEKLY: _("Every %(count)s weeks"),
        Unit.MONTHLY: _("Every %(count)s months"),
        Unit.QUARTERLY: _("Every %(count)s quarters"),
        Unit.SEMI_ANNUALLY: _("Every %(count)s half years"),
        Unit.ANNUALLY: _("Every %(count)s years"),
    }
    return phrases.get(unit, unit) % {"count": interval}


def next_due(job: Job) -> datetime | None:
    """None as soon as its audit or project ends, though the tick clears the column only when it falls due."""
    return None if job.ended else job.next_due_at


def summary(job: Job) -> str:
    number = _("round %(number)s") % {"number": job.round}
    if not (job.repeats or job.run_count):
        return _("does not repeat")
    if not (due := next_due(job)):
        return f"{_('stopped repeating')} · {number}"
    parts = [f"↻ {rhythm(job.unit, job.interval)}", number]
    parts.append(_("set aside") if job.error else _("next %(time)s") % {"time": when(due)})
    if job.auto_execute:
        parts.append(_("auto-execute"))
    if count := len(job.target.recipients.all()) if job.target else 0:
        parts.append(
            ngettext("%(count)s extra recipient", "%(count)s extra recipients", count) % {"count": count}
        )
    return " · ".join(parts)


def next_dates(job: Job, count: int = PREVIEW) -> list[datetime]:
    if job.error or not (due := next_due(job)):
        return []
    try:
        cadence = job.cadence
        first = cadence.count_until(max(due, timezone.now()))
        return [due, *map(cadence.occurrence, range(first, first + count - 1))]
    except (KeyError, ValueError):  # a broken row, which the tick will set aside with its error
        return []


def nothing_to_scan(job: Job) -> bool:
    return bool(job.auto_execute and job.target and not (job.target.upload_id or job.target.git_url))
