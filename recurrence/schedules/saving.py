"""Checking and saving a schedule. The admin, the API and `apply` all save it here."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import Membership, User
from recurrence.models.schedules import LONGEST_INTERVAL, Schedule
from recurrence.schedules.cron import Cron
from scans.models.targets import Target
from scans.problems import Refusal
from scans.targets import about, check_tool
from scans.wording import say

Selector = Schedule.Selector
SYSTEM_COLUMNS = ("next_run_at", "last_run_at", "last_success_at")


@transaction.atomic
def save_schedule(
    schedule: Schedule, *, targets: Iterable[Target] | None = None, notify: Iterable[User] | None = None
) -> Schedule:
    """None leaves the chosen targets, or those who get the summary, as they are."""
    schedule.time_zone = schedule.time_zone or schedule.tenant.time_zone
    schedule.cron = " ".join(schedule.cron.split())
    schedule.tag = schedule.tag.strip().lower() if schedule.selector == Selector.TAG else ""
    if schedule.selector != Selector.PROJECT:
        schedule.scope = None
    schedule.full_clean(exclude=SYSTEM_COLUMNS)
    check_tool_intervals(schedule)
    set_next_run(schedule)
    schedule.save()
    if schedule.selector != Selector.EXPLICIT:
        schedule.targets.clear()
    elif targets is not None:
        schedule.targets.set(targets)
    check_selector(schedule)
    if notify is not None:
        schedule.notify.set(Membership.objects.filter(user__in=list(notify)))
    return schedule


def set_next_run(schedule: Schedule) -> None:
    try:
        upcoming = Cron(schedule.cron, schedule.time_zone).next_after(timezone.now())
    except Refusal as refusal:
        raise ValidationError({"cron": ValidationError(say(refusal.problem), "invalid")}) from None
    # Read under a lock, so that a form left open cannot undo a firing.
    stored = Schedule.objects.select_for_update(no_key=True).filter(pk=schedule.pk).first()
    for name in SYSTEM_COLUMNS:
        setattr(schedule, name, getattr(stored, name, None))
    same_rule = stored and (stored.cron, stored.time_zone) == (schedule.cron, schedule.time_zone)
    if not (schedule.enabled and same_rule and schedule.next_run_at):
        schedule.next_run_at = upcoming if schedule.enabled else None


def check_selector(schedule: Schedule) -> None:
    if schedule.selector == Selector.PROJECT and not schedule.scope:
        raise ValidationError({"selector.project": ValidationError(_("Choose a project."), "required")})
    if schedule.selector == Selector.TAG and not schedule.tag:
        raise ValidationError({"selector.tag": ValidationError(_("Give a tag."), "required")})
    if schedule.selector == Selector.EXPLICIT and not schedule.targets.exists():
        raise ValidationError({"selector.targets": ValidationError(_("Choose a target."), "required")})


def check_tool_intervals(schedule: Schedule) -> None:
    for tool, interval in schedule.tool_intervals.items():
        try:
            check_tool(tool)
        except ValidationError as error:
            raise ValidationError({"tool_intervals": error.error_dict["tool"]}) from None
        with about("tool_intervals"):
            if interval["unit"] not in Schedule.Span.values or not 0 <= interval["value"] <= LONGEST_INTERVAL:
                raise ValidationError(_("An interval is a number of minutes, hours or days."), "invalid")
