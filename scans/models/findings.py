from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.tenancy.owned import Owned, Public
from scans.models.choices import Severity
from scans.models.runs import Run
from scans.models.targets import Target
from scans.severity import RANK

EXPLOITED_RANK = 10  # added to the severity's


class Finding(Public):
    class State(models.TextChoices):
        OPEN = "open", _("Open")
        FIXED = "fixed", _("Fixed")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    class Verdict(models.TextChoices):
        NOT_AFFECTED = "not_affected", _("Not affected")
        ACCEPTED = "accepted", _("Risk accepted")

    target = models.ForeignKey(Target, models.PROTECT, related_name="findings", verbose_name=_("target"))
    main_id = models.CharField(_("vulnerability"), max_length=200)
    ids = models.JSONField(_("ids"), default=list)  # aliases included
    upstream = models.JSONField(default=list)  # other ids by which KEV may list it
    package_key = models.CharField(max_length=520)
    package = models.CharField(_("package"), max_length=500)  # for a result in code, its file
    line = models.PositiveIntegerField(_("line"), null=True)
    versions = models.JSONField(_("versions"), default=list)
    summary = models.TextField(_("summary"), blank=True)
    affected_range = models.TextField(_("affected range"), blank=True)
    fixed_version = models.CharField(_("fixed in"), max_length=200, blank=True)
    severity = models.CharField(_("severity"), max_length=10, choices=Severity.choices)
    exploited = models.BooleanField(_("exploited"), default=False)
    notice = models.BooleanField(_("notice"), default=False)  # unmaintained or unsound, not a vulnerability
    state = models.CharField(_("state"), max_length=10, choices=State.choices, default=State.OPEN)
    found_at = models.DateTimeField(_("found"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed"), null=True)
    sightings = models.JSONField(default=list)  # of scans.engine.observations.Sighting
    rank = models.GeneratedField(  # the worst is highest
        expression=models.Case(*(models.When(severity=name, then=rank) for name, rank in RANK.items()))
        + models.Case(models.When(exploited=True, then=EXPLOITED_RANK), default=0),
        output_field=models.IntegerField(),
        db_persist=True,
    )
    changed_in = models.BigIntegerField(null=True)  # the id of the last run that wrote it

    verdict = models.CharField(_("triage"), max_length=15, choices=Verdict.choices, blank=True)
    verdict_expires_at = models.DateTimeField(_("triage expires"), null=True)

    # Only a fix resets these.
    announced_severity = models.CharField(max_length=10, blank=True)
    announced_exploited = models.BooleanField(default=False)

    project_path = "target__project"

    class Meta:
        verbose_name = _("finding")
        verbose_name_plural = _("findings")
        indexes = [
            models.Index(fields=["tenant", "-rank", "-id", "state"], name="finding_worst_first"),
            models.Index(
                fields=["verdict_expires_at"],
                condition=models.Q(verdict_expires_at__isnull=False),
                name="finding_triage_expiry",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.main_id} · {self.package}"


def untriaged() -> models.Q:
    """Findings that no verdict silences at this moment."""
    return models.Q(verdict="") | models.Q(verdict_expires_at__lte=timezone.now())


class FindingEvent(Owned):
    """What a run changed about a finding."""

    class Kind(models.TextChoices):
        NEW = "new", _("New")
        RAISED = "raised", _("Raised")
        RETURNED = "returned", _("Returned")
        EXPLOITED = "exploited", _("Newly exploited")
        FIXED = "fixed", _("Fixed")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    finding = models.ForeignKey(Finding, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind.choices)

    project_path = "run__target__project"
