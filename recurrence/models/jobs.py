from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Audit, Participant, Project
from core.projects.models import UP_TO_A_YEAR, Unit
from core.tenancy.owned import Keyed, Public, tenant_field
from recurrence.cadence import Cadence
from scans.models.targets import Target


class Job(Keyed):
    """Save it with `recurrence.jobs.save_job`. The tick rewrites every index entry, so there are few."""

    class Kind(models.TextChoices):
        GENERAL = "general", _("General")
        QUESTIONNAIRE = "questionnaire", _("Questionnaire")
        SCAN = "scan", _("Scan")

    class Status(models.TextChoices):
        QUEUED = "queued", _("Waiting for another job")
        PROCESSING = "processing", _("In progress")
        COMPLETED = "completed", _("Completed")

    tenant = tenant_field(db_index=False)
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs", verbose_name=_("project"))
    audit = models.ForeignKey(
        Audit,
        models.PROTECT,
        null=True,
        blank=True,
        db_index=False,
        related_name="jobs",
        verbose_name=_("audit"),
    )
    kind = models.CharField(_("kind"), max_length=15, choices=Kind.choices, default=Kind.GENERAL)
    description = models.TextField(_("instructions"), blank=True, max_length=20_000)
    target = models.ForeignKey(
        Target,
        models.PROTECT,
        null=True,
        blank=True,
        db_index=False,
        related_name="jobs",
        verbose_name=_("target"),
    )
    upstream = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        db_index=False,
        related_name="downstream",
        verbose_name=_("waits for"),
    )
    assignees = models.ManyToManyField(
        Participant, blank=True, related_name="jobs", verbose_name=_("assignees")
    )
    hours_allowed = models.PositiveSmallIntegerField(
        _("hours allowed per round"),
        null=True,
        blank=True,
        validators=UP_TO_A_YEAR,
        help_text=_("Assignees are nudged before the time is up, and managers are told once it is."),
    )
    completes_itself = models.BooleanField(
        _("completes itself"), default=False, help_text=_("When a scan is done and not partial.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    # The recurrence is kept while it is off, so that switching it back on is not taken for a new anchor.
    repeats = models.BooleanField(default=False, editable=False)
    unit = models.CharField(max_length=20, choices=Unit.choices, blank=True, editable=False)
    interval = models.PositiveIntegerField(default=1, editable=False)
    # ISO 8601 in the job's zone. An instant alone would lose a wall time that a clock change skips.
    anchor = models.CharField(max_length=32, blank=True, editable=False)
    time_zone = models.CharField(max_length=64, blank=True, editable=False)
    auto_execute = models.BooleanField(default=False, editable=False)

    # The scheduler's columns: change them only under `recurrence.locking.locked`.
    status = models.CharField(
        _("status"), max_length=10, choices=Status.choices, default=Status.PROCESSING, editable=False
    )
    run_count = models.PositiveIntegerField(default=0, editable=False)
    next_due_at = models.DateTimeField(_("next due"), null=True, editable=False)
    last_run_at = models.DateTimeField(null=True, editable=False)
    overdue_at = models.DateTimeField(null=True, editable=False)  # its time ends, or it missed a round
    error = models.TextField(_("error"), blank=True, editable=False)  # why it is set aside

    class Meta(Keyed.Meta):
        verbose_name = _("job")
        verbose_name_plural = _("jobs")
        constraints = [
            *Keyed.Meta.constraints,
            models.UniqueConstraint(
                fields=["target"], condition=models.Q(target__isnull=False), name="one_job_per_target"
            ),
        ]
        indexes = [
            models.Index(
                fields=["next_due_at"], condition=models.Q(next_due_at__isnull=False), name="job_due"
            ),
            models.Index(fields=["audit"], condition=models.Q(audit__isnull=False), name="job_audit"),
            models.Index(
                fields=["upstream"], condition=models.Q(upstream__isnull=False), name="job_upstream"
            ),
            models.Index(fields=["tenant"], condition=~models.Q(error=""), name="job_set_aside"),
        ]

    @property
    def round(self) -> int:
        return self.run_count + 1

    @property
    def starts_at(self) -> datetime | None:
        return datetime.fromisoformat(self.anchor) if self.anchor else None

    @property
    def cadence(self) -> Cadence:
        return Cadence(
            self.unit, self.interval, datetime.fromisoformat(self.anchor), ZoneInfo(self.time_zone)
        )

    @property
    def ended(self) -> bool:
        """Whether its audit or project keeps it from repeating. `stopping.ENDED` asks the same of many."""
        closed = self.audit is not None and self.audit.status == Audit.Status.CLOSED
        return closed or self.project.status != Project.Status.ACTIVE


class Question(Public):
    """Never reworded or deleted, because earlier rounds answered it. One no longer asked has no position."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="questions")
    text = models.TextField(_("question"))
    position = models.PositiveSmallIntegerField(null=True)

    project_path = "job__project"

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.text
