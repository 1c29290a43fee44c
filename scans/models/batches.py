from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import User
from core.tenancy.owned import Public, Right
from scans.models.choices import Mode, Threshold
from scans.models.runs import Run


class Batch(Public):
    """Many runs with one report. Its status and counts are derived from them, in `scans.batches`."""

    class Source(models.TextChoices):
        MANUAL = "manual", _("By hand")
        SCHEDULE = "schedule", _("Schedule")

    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        COMPLETED = "completed", _("Completed")
        FAILED = "failed", _("Could not start")

    source = models.CharField(_("source"), max_length=10, choices=Source.choices)
    name = models.CharField(_("name"), max_length=200, blank=True)  # its schedule's, which may be deleted
    mode = models.CharField(_("mode"), max_length=15, choices=Mode.choices, default=Mode.REPORT_ONLY)
    threshold = models.CharField(
        _("threshold"), max_length=10, choices=Threshold.choices, default=Threshold.HIGH
    )
    requested_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("asked by")
    )
    created_at = models.DateTimeField(_("started"), default=timezone.now)
    runs = models.ManyToManyField(Run, related_name="batches")

    # It spans projects, so `scans.batches.batches_for` narrows it for members.
    project_path = None
    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("batch")
        verbose_name_plural = _("batches")

    def __str__(self) -> str:
        return f"{self.name} #{self.pk}".strip()
