from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public
from core.work.leases import Leased
from scans.models.runs import Run


class Kind(models.TextChoices):
    SCAN_ALERT = "scan_alert", _("Finding alert")
    ESCALATION = "escalation", _("Escalation")
    CASE_REMINDER = "case_reminder", _("Reporting deadline")
    SUPPORT_END = "support_end", _("End of support")
    JOB_REMINDER = "job_reminder", _("Job reminder")
    BATCH_SUMMARY = "batch_summary", _("Batch summary")
    INVITATION = "invitation", _("Invitation")
    TEST = "test", _("Test mail")


class Notification(Public, Leased):
    """One message to one recipient. The tick inserts these by SQL, so a new column needs a db_default."""

    class Result(models.TextChoices):
        PENDING = "pending", _("Pending")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")

    project = models.ForeignKey(
        Project, models.PROTECT, null=True, related_name="+", verbose_name=_("project")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind.choices)
    occurrence = models.CharField(max_length=100)  # what it is about, such as "round:17"
    stage = models.CharField(_("stage"), max_length=50)
    recipient_email = models.CharField(_("recipient"), max_length=254)
    recipient_label = models.CharField(_("name"), max_length=320)
    language = models.CharField(max_length=10)
    time_zone = models.CharField(max_length=64)
    facts = models.JSONField(default=dict)  # what the message is made from
    priority = models.PositiveSmallIntegerField()  # the lowest goes first
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="notifications", db_index=False)
    result = models.CharField(_("result"), max_length=10, choices=Result.choices, db_default=Result.PENDING)
    error = models.TextField(_("error"), db_default="")
    subject = models.TextField(_("subject"), db_default="")
    body = models.TextField(db_default="")
    html = models.TextField(db_default="")
    message_id = models.CharField("Message-ID", max_length=255, db_default="")
    sent_at = models.DateTimeField(_("sent"), null=True)

    class Meta:
        verbose_name = _("notification record")
        verbose_name_plural = _("notification records")
        constraints = [
            models.UniqueConstraint(
                "tenant", "kind", "occurrence", "stage", Lower("recipient_email"), name="one_message"
            )
        ]


class Attempt(Public, Sealable):
    class Outcome(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        DEFERRED = "deferred", _("Deferred")
        REFUSED = "refused", _("Refused")
        UNKNOWN = "unknown", _("Unknown")

    notification = models.ForeignKey(Notification, models.PROTECT, related_name="attempts")
    started_at = models.DateTimeField(_("started"), default=timezone.now)
    # Null while the message is in flight.
    finished_at = models.DateTimeField(_("finished"), null=True)
    outcome = models.CharField(_("outcome"), max_length=10, choices=Outcome.choices, default=Outcome.UNKNOWN)
    reply = models.TextField(_("reply"), blank=True)

    project_path = "notification__project"

    class Meta:
        ordering = ["id"]
        indexes = [unsealed("attempt", finished_at__isnull=False)]
