from datetime import datetime

from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from alerts.models.alerts import Alert
from core.models import Project
from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public, tenant_field
from core.work.leases import Leased
from scans.models.runs import Run

CHANNEL = "channel:"  # with a channel's uid, this stands in for an address


class Kind(models.TextChoices):
    SCAN_ALERT = "scan_alert", _("Finding alert")
    ESCALATION = "escalation", _("Escalation")
    CASE_REMINDER = "case_reminder", _("Reporting deadline")
    SUPPORT_END = "support_end", _("End of support")
    JOB_REMINDER = "job_reminder", _("Job reminder")
    BATCH_SUMMARY = "batch_summary", _("Batch summary")
    INVITATION = "invitation", _("Invitation")
    TEST = "test", _("Test mail")


LISTED = ~models.Q(kind=Kind.JOB_REMINDER)  # what lists show unless reminders are asked for
FILTERS = ["project", "kind", "result"]


class Notification(Public, Leased):
    """One message to one recipient.

    The tick inserts these by SQL, so a new column needs a db_default. Each foreign-key constraint would cost
    it a trigger call per row, so only the project has one; Django protects the others.
    """

    class Result(models.TextChoices):
        PENDING = "pending", _("Pending")
        SENT = "sent", _("Sent")
        FAILED = "failed", _("Failed")

    tenant = tenant_field(db_index=False, db_constraint=False)
    project = models.ForeignKey(
        Project, models.PROTECT, null=True, related_name="+", db_index=False, verbose_name=_("project")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind.choices)
    occurrence = models.CharField(max_length=100)  # what it is about, such as "round:17"
    stage = models.CharField(_("stage"), max_length=50)
    recipient_email = models.CharField(_("recipient"), max_length=254)
    # A column, because under row-level security a query cannot use an index on lower().
    address = models.GeneratedField(
        expression=Lower("recipient_email"), output_field=models.CharField(max_length=254), db_persist=True
    )
    recipient_label = models.CharField(_("name"), max_length=320)
    language = models.CharField(max_length=10)
    time_zone = models.CharField(max_length=64)
    facts = models.JSONField(default=dict)  # what the message is made from
    priority = models.PositiveSmallIntegerField()  # the lowest goes first
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    run = models.ForeignKey(
        Run, models.PROTECT, null=True, related_name="notifications", db_index=False, db_constraint=False
    )
    alert = models.ForeignKey(
        Alert, models.PROTECT, null=True, related_name="notifications", db_index=False, db_constraint=False
    )
    original = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="resends", db_index=False, db_constraint=False
    )

    result = models.CharField(_("result"), max_length=10, choices=Result.choices, db_default=Result.PENDING)
    error = models.TextField(_("error"), db_default="")
    subject = models.TextField(_("subject"), db_default="")
    body = models.TextField(db_default="")
    html = models.TextField(db_default="")
    message_id = models.CharField("Message-ID", max_length=255, db_default="")
    sent_at = models.DateTimeField(_("sent"), null=True)
    retry_until = models.DateTimeField(null=True)
    unconfigured = models.BooleanField(db_default=False)  # it failed for want of a mail server

    class Meta:
        verbose_name = _("notification record")
        verbose_name_plural = _("notification records")
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "kind", "occurrence", "stage", "address"], name="one_message"
            )
        ]
        # A new reminder enters only the first four.
        indexes = [
            models.Index(
                fields=["priority", "tenant", "available_at"],
                condition=models.Q(available_at__isnull=False),
                name="message_queue",
            ),
            models.Index(fields=["address", "created_at"], name="message_by_address"),
            # These hold every column that lists filter by, so that no filter has to read the wide rows.
            models.Index(fields=["tenant", "created_at", *FILTERS], name="message_newest"),
            models.Index(fields=["tenant", *FILTERS, "created_at"], name="message_counts"),
            models.Index(
                fields=["tenant", "created_at", "id", *FILTERS, "address"],
                condition=LISTED,
                name="message_listed",
            ),
            models.Index(
                fields=["tenant", "result", "kind", "created_at", "project"],
                condition=models.Q(result="failed"),
                name="message_failed",
            ),
            models.Index(
                fields=["created_at"], condition=models.Q(unconfigured=True), name="message_unconfigured"
            ),
            *(
                models.Index(
                    fields=[link], condition=models.Q(**{f"{link}__isnull": False}), name=f"message_by_{link}"
                )
                for link in ("run", "alert", "original")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} · {self.recipient_label or self.recipient_email}"

    @property
    def error_text(self) -> str:
        """Our own errors are stored in English; a server's reply has no translation and stays as it is."""
        return gettext(self.error)

    @property
    def next_try_at(self) -> datetime | None:
        return None if self.lease else self.available_at

    @property
    def channel_uid(self) -> str:
        return self.recipient_email.removeprefix(CHANNEL) if self.recipient_email.startswith(CHANNEL) else ""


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

    @property
    def reply_text(self) -> str:
        return gettext(self.reply)
