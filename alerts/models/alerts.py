from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Owned, Public
from scans.models.runs import Run


class Alert(Owned):
    """One piece of news about a target, which the ledger carries to each recipient."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    run = models.ForeignKey(Run, models.PROTECT, related_name="alerts")
    summary = models.BooleanField(default=False)  # of what is open, for a recipient who came later
    finding_ids = models.JSONField()
    facts = models.JSONField()
    exploited = models.BooleanField()
    raised_at = models.DateTimeField(default=timezone.now)
    awaited = models.BooleanField()  # it escalates unless somebody acknowledges it
    acknowledged_at = models.DateTimeField(null=True)
    escalated_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["raised_at"], condition=models.Q(awaited=True), name="alert_awaited")]

    @property
    def occurrence(self) -> str:
        return f"summary:{self.pk}" if self.summary else f"run:{self.run_id}"

    @property
    def stage(self) -> str:
        if self.summary:
            return "summary"
        # With nobody listed, a run's exploited findings and its others are two alerts.
        return "exploited" if self.facts["stand_in"] == "none_listed" else "findings"


class Acknowledgement(Public, Sealable):
    class Via(models.TextChoices):
        LINK = "link", _("Link in the message")
        ADMIN = "admin", _("Back office")
        API = "api", _("API")

    alert = models.ForeignKey(Alert, models.PROTECT, related_name="acknowledgements", db_index=False)
    notification = models.ForeignKey("alerts.Notification", models.PROTECT, related_name="acknowledgements")
    by = models.CharField(max_length=254)  # an address, so that it outlives the account
    name = models.CharField(max_length=320)
    via = models.CharField(max_length=10, choices=Via.choices)
    at = models.DateTimeField(default=timezone.now)

    project_path = "alert__project"

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["alert", "by"], name="one_acknowledgement")]
        indexes = [unsealed("acknowledgement")]
