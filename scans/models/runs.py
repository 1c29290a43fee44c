from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import User
from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public, Right
from core.work.leases import Leased
from scans.models.choices import Mode, Threshold
from scans.models.components import Inventory
from scans.models.targets import Target, Upload
from scans.wording import say


class Run(Public, Leased, Sealable):
    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    class Trigger(models.TextChoices):
        MANUAL = "manual", _("By hand")
        UPLOAD = "upload", _("Upload")
        JOB = "job", _("Automatic: job came due")
        SCHEDULE = "schedule", _("Automatic: schedule")
        ADVISORY = "advisory", _("Automatic: advisories changed")

    target = models.ForeignKey(Target, models.PROTECT, related_name="runs", verbose_name=_("target"))
    status = models.CharField(_("status"), max_length=10, choices=Status.choices, default=Status.PENDING)
    trigger = models.CharField(_("trigger"), max_length=10, choices=Trigger.choices)
    requested_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("asked by")
    )
    mode = models.CharField(_("mode"), max_length=15, choices=Mode.choices, default=Mode.REPORT_ONLY)
    threshold = models.CharField(
        _("threshold"), max_length=10, choices=Threshold.choices, default=Threshold.HIGH
    )
    tool = models.CharField(_("tool"), max_length=50)
    request = models.CharField(max_length=100, null=True, editable=False)  # equal requests share a run
    priority = models.PositiveSmallIntegerField(default=0, editable=False)  # the lowest goes first

    upload = models.ForeignKey(Upload, models.PROTECT, null=True, related_name="runs")
    commit = models.CharField(_("commit"), max_length=64, blank=True)
    source_name = models.CharField(_("source"), max_length=720, blank=True)
    source_at = models.DateTimeField(null=True, editable=False)  # when this was the newest source
    inventory = models.ForeignKey(Inventory, models.SET_NULL, null=True, editable=False, related_name="+")
    load = models.PositiveIntegerField(default=0, editable=False)  # the feed load that it began with

    created_at = models.DateTimeField(_("queued"), default=timezone.now)
    started_at = models.DateTimeField(_("started"), null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)

    # The target's last successful run before this one.
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    overtaken = models.BooleanField(default=False)
    advisories_at = models.DateTimeField(_("advisories as of"), null=True)
    checked = models.PositiveIntegerField(_("checked"), default=0)
    unchecked = models.PositiveIntegerField(_("not checked"), default=0)
    partial = models.BooleanField(_("partial"), default=False)
    failure = models.JSONField(null=True)  # a Problem; on a done run, why it has no fixes
    problems = models.JSONField(default=list)  # why parts were not checked

    # The target's open findings when the run ended, without notices.
    critical_count = models.PositiveIntegerField(default=0)
    high_count = models.PositiveIntegerField(default=0)
    medium_count = models.PositiveIntegerField(default=0)
    low_count = models.PositiveIntegerField(default=0)
    none_count = models.PositiveIntegerField(default=0)
    unknown_count = models.PositiveIntegerField(default=0)
    pull_request_url = models.URLField(_("pull request"), max_length=500, blank=True)

    project_path = "target__project"
    write_right = Right.WORK

    class Meta:
        verbose_name = _("scan")
        verbose_name_plural = _("scans")
        constraints = [
            models.UniqueConstraint(
                fields=["target", "request"], condition=models.Q(status="pending"), name="one_waiting_run"
            )
        ]
        indexes = [
            unsealed("run", finished_at__isnull=False),
            models.Index(
                fields=["tenant", "priority", "id"],
                condition=models.Q(available_at__isnull=False),
                name="run_queue",
            ),
            models.Index(fields=["target"], condition=models.Q(available_at__isnull=False), name="run_open"),
            models.Index(
                fields=["tenant", "available_at"], condition=models.Q(lease__isnull=False), name="run_held"
            ),
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def automatic(self) -> bool:
        return self.trigger not in (self.Trigger.MANUAL, self.Trigger.UPLOAD)

    @property
    def error(self) -> str:
        return say(self.failure) if self.failure else ""
