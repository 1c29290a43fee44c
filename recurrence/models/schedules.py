from typing import Any

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Membership, Project, User
from core.tenancy.owned import Keyed, Public, Right
from core.tenancy.zones import validate_zone
from scans.models.batches import Batch
from scans.models.choices import Mode, Threshold
from scans.models.targets import Target

LONGEST_INTERVAL = 100_000


class Schedule(Keyed):
    """Save it with `recurrence.schedules.saving.save_schedule`."""

    class Selector(models.TextChoices):
        ALL = "all", _("All targets")
        PROJECT = "project", _("A project's targets")
        TAG = "tag", _("Targets with a tag")
        EXPLICIT = "explicit", _("Chosen targets")

    class Span(models.TextChoices):
        MINUTES = "minutes", _("minutes")
        HOURS = "hours", _("hours")
        DAYS = "days", _("days")

    cron = models.CharField(
        _("cron expression"),
        max_length=200,
        help_text=_("Minute, hour, day, month and weekday. “0 2 * * 1” is Mondays at 02:00."),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True, validators=[validate_zone])
    enabled = models.BooleanField(_("switched on"), default=True)
    selector = models.CharField(
        _("what to scan"), max_length=10, choices=Selector.choices, default=Selector.ALL
    )
    scope = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("project")
    )
    tag = models.CharField(_("tag"), max_length=100, blank=True)
    targets = models.ManyToManyField(Target, blank=True, related_name="+", verbose_name=_("targets"))
    mode = models.CharField(_("mode"), max_length=15, choices=Mode.choices, default=Mode.REPORT_ONLY)
    threshold = models.CharField(
        _("threshold"),
        max_length=10,
        choices=Threshold.choices,
        default=Threshold.HIGH,
        help_text=_("Shapes the report and the fixes, never who is alerted."),
    )
    interval_value = models.PositiveIntegerField(
        _("minimum interval"),
        default=0,
        validators=[MaxValueValidator(LONGEST_INTERVAL)],
        help_text=_("From the last start. 0 is none."),
    )
    interval_unit = models.CharField(_("unit"), max_length=10, choices=Span.choices, default=Span.HOURS)
    tool_intervals = models.JSONField(default=dict, blank=True)  # tool -> {"value", "unit"}
    notify = models.ManyToManyField(
        Membership, blank=True, related_name="+", verbose_name=_("mail the summary to")
    )

    next_run_at = models.DateTimeField(_("next run"), null=True, editable=False, db_index=True)
    last_run_at = models.DateTimeField(_("last run"), null=True, editable=False)
    last_success_at = models.DateTimeField(_("last success"), null=True, editable=False)

    project_path = "scope"
    write_right = Right.ADMIN

    class Meta(Keyed.Meta):
        verbose_name = _("schedule")
        verbose_name_plural = _("schedules")

    @property
    def min_interval(self) -> dict[str, Any]:
        return {"value": self.interval_value, "unit": self.interval_unit}

    @property
    def recipients(self) -> list[User]:
        return [member.user for member in self.notify.all()]


class Firing(Public):
    """One line of a schedule's history."""

    class Result(models.TextChoices):
        RUNNING = "running", _("Running")
        COMPLETED = "completed", _("Completed")
        WITH_FAILURES = "completed_with_failures", _("Completed with failures")
        FAILED = "failed", _("Could not start")
        CONCURRENT = "skipped_concurrent", _("Skipped: the last batch was still running")
        INTERVAL = "skipped_interval", _("Skipped: inside the minimum interval")

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="firings")
    due_at = models.DateTimeField(null=True)  # null for "run now"
    fired_at = models.DateTimeField(default=timezone.now)
    forced = models.BooleanField(default=False)
    result = models.CharField(max_length=30, choices=Result.choices)
    error = models.TextField(blank=True)
    left_out = models.PositiveIntegerField(default=0)  # targets inside their tool's minimum interval
    batch = models.OneToOneField(Batch, models.SET_NULL, null=True, related_name="firing")

    project_path = "schedule__scope"
    write_right = Right.ADMIN

    class Meta:
        constraints = [models.UniqueConstraint(fields=["schedule", "due_at"], name="one_firing")]
        indexes = [models.Index(fields=["id"], condition=models.Q(result="running"), name="firing_running")]

    def __str__(self) -> str:
        return self.get_result_display()


def with_last_result(schedules: models.QuerySet[Schedule]) -> models.QuerySet[Schedule]:
    latest = Firing.objects.filter(schedule=models.OuterRef("pk")).order_by("-pk").values("result")[:1]
    return schedules.annotate(last_result=models.Subquery(latest))
