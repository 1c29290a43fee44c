"""Applies a schedule."""

from msgspec import structs

from compliance_site.apply.editing import Journal, assign, at, find, named
from compliance_site.apply.shapes import IntervalShape, ScheduleShape, SelectorShape
from core.models import Membership, Project
from recurrence.models.schedules import Schedule
from recurrence.schedules.saving import save_schedule
from scans.models.targets import Target


def apply_schedule(journal: Journal, shape: ScheduleShape) -> None:
    with journal.edit(f"schedule {shape.key}", named(Schedule, shape)) as schedule:
        assign(schedule, shape.given("name", "cron", "time_zone", "enabled", "mode", "threshold"))
        targets = select(schedule, shape.selector) if isinstance(shape.selector, SelectorShape) else None
        if isinstance(interval := shape.min_interval, IntervalShape):
            assign(schedule, {"interval_value": interval.value, "interval_unit": interval.unit})
        if isinstance(shape.tool_intervals, dict):
            schedule.tool_intervals = {
                tool: structs.asdict(each) for tool, each in shape.tool_intervals.items()
            }
        notify = None
        if isinstance(shape.notify, list):
            with at("notify"):
                notify = [
                    find(Membership.objects, email.lower(), by="user__email").user for email in shape.notify
                ]
        save_schedule(schedule, targets=targets, notify=notify)


def select(schedule: Schedule, shape: SelectorShape) -> list[Target]:
    assign(schedule, {"selector": shape.kind, "tag": shape.tag or ""})
    with at("selector"):
        schedule.scope = find(Project.objects, shape.project) if shape.project else None
        return [find(Target.objects, key) for key in shape.targets or ()]
