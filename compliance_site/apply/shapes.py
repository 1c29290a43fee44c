"""What an apply file may hold. A value that it leaves out is UNSET, and stays as it is stored."""

from typing import Any

from msgspec import UNSET, Struct, UnsetType, structs

Text = str | UnsetType | None
Names = list[str] | UnsetType
Recipients = list[dict[str, str]] | UnsetType


class Shape(Struct, forbid_unknown_fields=True, kw_only=True):
    def given(self, *names: str) -> dict[str, Any]:
        return {
            name: value
            for name, value in structs.asdict(self).items()
            if name in names and value is not UNSET
        }


class Named(Shape, kw_only=True):
    key: str
    name: Text = UNSET


class TenantShape(Named):
    time_zone: Text = UNSET
    language: Text = UNSET


class UserShape(Shape):
    email: str
    name: Text = UNSET
    role: Text = UNSET
    language: Text = UNSET
    time_zone: Text = UNSET


class VersionShape(Shape):
    version: str
    support_end: Text = UNSET
    targets: Names = UNSET


class SystemShape(Named):
    versions: list[VersionShape] = []


class ParticipantShape(Shape):
    user: str
    role: Text = UNSET
    deputy: Text = UNSET


class PartyShape(Shape):
    name: str
    role: str
    email: Text = UNSET


class AuditShape(Named):
    status: Text = UNSET


class TargetShape(Named):
    tags: Names = UNSET
    notify: Recipients = UNSET
    tool: Text = UNSET
    git_url: Text = UNSET
    git_branch: Text = UNSET
    credential: Text = UNSET


class RecurrenceShape(Shape):
    unit: Text = UNSET
    interval: int | UnsetType = UNSET
    starts_at: Text = UNSET
    time_zone: Text = UNSET
    auto_execute: Text = UNSET
    alert_recipients: Recipients = UNSET


class JobShape(Named):
    kind: Text = UNSET
    description: Text = UNSET
    audit: Text = UNSET
    target: Text = UNSET
    upstream: Text = UNSET
    hours_allowed: Text = UNSET
    completes_itself: Text = UNSET
    assignees: Names = UNSET
    questions: Names = UNSET
    recurrence: RecurrenceShape | UnsetType | None = UNSET


class ProjectShape(Named):
    framework: Text = UNSET
    status: Text = UNSET
    default_frequency: Text = UNSET
    exploited_ack_hours: Text = UNSET
    other_ack_hours: Text = UNSET
    systems: Names = UNSET
    notify: Recipients = UNSET
    participants: list[ParticipantShape] = []
    parties: list[PartyShape] = []
    audits: list[AuditShape] = []
    targets: list[TargetShape] = []
    jobs: list[JobShape] = []


class SelectorShape(Shape):
    kind: str
    project: Text = UNSET
    tag: Text = UNSET
    targets: Names = UNSET


class IntervalShape(Shape):
    value: int
    unit: str = "minutes"


class ScheduleShape(Named):
    cron: Text = UNSET
    time_zone: Text = UNSET
    enabled: Text = UNSET
    mode: Text = UNSET
    threshold: Text = UNSET
    selector: SelectorShape | UnsetType = UNSET
    min_interval: IntervalShape | UnsetType = UNSET
    tool_intervals: dict[str, IntervalShape] | UnsetType = UNSET
    notify: Names = UNSET


class Plan(Shape):
    tenant: TenantShape | None = None
    users: list[UserShape] = []
    systems: list[SystemShape] = []
    projects: list[ProjectShape] = []
    schedules: list[ScheduleShape] = []
