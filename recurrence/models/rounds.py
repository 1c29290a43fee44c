from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Owned, Public, Right, tenant_field
from recurrence.models.jobs import Job, Question
from scans.models.runs import Run


class Round(Public, Sealable):
    """The tick inserts these by SQL, so a new column needs a db_default."""

    class Status(models.TextChoices):
        OPEN = "open", _("In progress")
        COMPLETED = "completed", _("Completed")
        MISSED = "missed", _("Missed")
        ROLLED_OVER = "rolled_over", _("Rolled over")  # round 1, which is never missed

    # Its job's constraint already holds the tenant in place, and a second check would slow the tick.
    tenant = tenant_field(db_constraint=False)
    job = models.ForeignKey(Job, models.CASCADE, related_name="rounds", db_index=False, verbose_name=_("job"))
    number = models.PositiveIntegerField(_("round"))
    status = models.CharField(_("status"), max_length=12, choices=Status.choices, db_default=Status.OPEN)
    due_at = models.DateTimeField(_("due"))
    started_at = models.DateTimeField(_("started"))
    skipped = models.PositiveIntegerField(_("periods skipped"), db_default=0)
    deadline = models.DateTimeField(_("deadline"), null=True)
    nudge_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(_("finished"), null=True)
    # An address, so that it outlives the account. Empty when the job completed itself.
    completed_by = models.CharField(_("completed by"), max_length=254, db_default="")

    project_path = "job__project"
    write_right = Right.WORK

    class Meta:
        verbose_name = _("round")
        verbose_name_plural = _("rounds")
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_round")]
        indexes = [
            unsealed("round", finished_at__isnull=False),
            models.Index(
                fields=["nudge_at"], condition=models.Q(nudge_at__isnull=False), name="round_to_nudge"
            ),
        ]

    def __str__(self) -> str:
        return gettext("Round %(number)s") % {"number": self.number}

    @property
    def completed_at(self) -> datetime | None:
        return self.finished_at if self.status == self.Status.COMPLETED else None

    @property
    def late(self) -> bool:
        return bool(self.completed_at and self.deadline and self.completed_at > self.deadline)


class RoundRun(Owned):
    round = models.ForeignKey(Round, models.CASCADE, related_name="run_links")
    run = models.OneToOneField(Run, models.CASCADE, related_name="round_link")

    project_path = "round__job__project"


class Answer(Owned):
    round = models.ForeignKey(Round, models.CASCADE, related_name="answers", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    text = models.TextField(_("answer"))
    carried_over = models.BooleanField(_("carried over"), default=False)
    answered_by = models.CharField(max_length=254, blank=True)
    answered_at = models.DateTimeField(default=timezone.now)

    project_path = "round__job__project"
    write_right = Right.WORK

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["round", "question"], name="one_answer")]
