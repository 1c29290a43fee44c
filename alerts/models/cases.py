from datetime import datetime

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from alerts.cases import clocks
from alerts.cases.stages import CONTENTS, FILING_COLUMNS, TOPICS, Filing, Stage, State, Topic, Track
from core.models import Project, User
from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public, Right
from scans.models.findings import Finding


class Case(Public):
    """A report under Article 14. Write it through `alerts.cases.keeping`, which keeps its history."""

    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("case", "Open")
        REPORTED = "reported", _("Reported")
        NOT_REPORTABLE = "not_reportable", _("Not reportable")

    project = models.ForeignKey(Project, models.PROTECT, related_name="cases", verbose_name=_("project"))
    track = models.CharField(_("track"), max_length=15, choices=Track.choices, default=Track.VULNERABILITY)
    title = models.CharField(_("title"), max_length=200)
    drill = models.BooleanField(
        _("drill"),
        default=False,
        help_text=_("An exercise, marked as one everywhere. This cannot be changed later."),
    )
    owner = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("owner")
    )
    findings = models.ManyToManyField(Finding, blank=True, related_name="cases", verbose_name=_("findings"))
    status = models.CharField(
        _("status"), max_length=15, choices=Status.choices, default=Status.OPEN, editable=False
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    aware_at = models.DateTimeField(
        _("time of awareness"),
        help_text=_("When you became aware of it. The 24 and 72 hours count from here."),
    )
    remedy_at = models.DateTimeField(
        _("remedy available"),
        null=True,
        blank=True,
        help_text=_(
            "When a fix or a mitigation became available."
            " A vulnerability's final report is due 14 days later."
        ),
    )
    users_told_at = models.DateTimeField(_("affected users told"), null=True, blank=True)

    early_warning_at = models.DateTimeField(_("early warning filed"), null=True, blank=True)
    early_warning_reference = models.CharField(_("early warning's reference"), max_length=200, blank=True)
    notified_at = models.DateTimeField(_("notification filed"), null=True, blank=True)
    notification_reference = models.CharField(_("notification's reference"), max_length=200, blank=True)
    final_report_at = models.DateTimeField(_("final report filed"), null=True, blank=True)
    final_report_reference = models.CharField(_("final report's reference"), max_length=200, blank=True)

    drafts = models.JSONField(default=dict, blank=True)  # {stage: {topic: text}}
    not_reportable_reason = models.TextField(_("why it is not reportable"), blank=True, max_length=20_000)

    write_right = Right.WORK

    class Meta:
        verbose_name = _("reporting case")
        verbose_name_plural = _("reporting cases")
        indexes = [models.Index(fields=["tenant"], condition=models.Q(status="open"), name="case_open")]

    def __str__(self) -> str:
        return gettext("[DRILL] %(title)s") % {"title": self.title} if self.drill else self.title

    def clock(self, stage: Stage) -> clocks.Clock | None:
        if stage == Stage.EARLY_WARNING:
            return clocks.early_warning(self.aware_at)
        if stage == Stage.NOTIFICATION:
            return clocks.notification(self.aware_at)
        if self.track == Track.VULNERABILITY:
            return clocks.vulnerability_report(self.remedy_at)
        return clocks.incident_report(self.notified_at, self.tenant.zone)

    def filing(self, stage: Stage) -> Filing:
        filed_at, reference = (getattr(self, column) for column in FILING_COLUMNS[stage])
        later = list(Stage)[list(Stage).index(stage) + 1 :]
        overtaken = any(getattr(self, FILING_COLUMNS[each][0]) for each in later)
        waived = State.NOT_NEEDED if self.not_reportable_reason else State.OVERTAKEN if overtaken else None
        draft = self.drafts.get(stage, {})
        topics = [Topic(key, TOPICS[key], draft.get(key, "")) for key in CONTENTS[self.track][stage]]
        return Filing(stage, self.clock(stage), filed_at, reference, topics, waived)

    @property
    def filings(self) -> list[Filing]:
        return [self.filing(stage) for stage in Stage]

    @property
    def next_filing(self) -> Filing | None:
        return next((filing for filing in self.filings if filing.owed), None)

    @property
    def early_warning_due(self) -> datetime | None:
        return self.filing(Stage.EARLY_WARNING).due

    @property
    def notification_due(self) -> datetime | None:
        return self.filing(Stage.NOTIFICATION).due

    @property
    def final_report_due(self) -> datetime | None:
        return self.filing(Stage.FINAL_REPORT).due


class CaseEvent(Public, Sealable):
    class Kind(models.TextChoices):
        OPENED = "opened", _("Opened")
        CHANGED = "changed", _("Changed")
        FILED = "filed", _("Filing recorded")
        NOT_REPORTABLE = "not_reportable", _("Ended as not reportable")
        REOPENED = "reopened", _("Reopened")

    case = models.ForeignKey(Case, models.PROTECT, related_name="events")
    kind = models.CharField(max_length=15, choices=Kind.choices)
    changes = models.JSONField()  # {field: {"before": …, "after": …}}
    standing = models.JSONField()  # the whole case afterwards, with its deadlines and what was filed
    by = models.CharField(max_length=254)  # an address, so that it outlives the account
    at = models.DateTimeField(default=timezone.now)

    project_path = "case__project"

    class Meta:
        ordering = ["id"]
        indexes = [unsealed("case_event")]
