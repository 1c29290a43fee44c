from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.projects.history import Sealable, unsealed
from core.tenancy.owned import Public, Right
from scans.models.findings import Finding
from scans.models.targets import Target


class Triage(Public, Sealable):
    """One decision, never changed: a later one supersedes it.

    It names a vulnerability and a package, not a finding's row, so it outlives renamed and merged findings.
    """

    target = models.ForeignKey(Target, models.PROTECT, related_name="triage", verbose_name=_("target"))
    ids = models.JSONField(_("ids"))
    package_key = models.CharField(max_length=520)
    package = models.CharField(_("package"), max_length=500)
    version = models.CharField(_("version"), max_length=500, blank=True)  # blank for every version

    # A blank verdict lifts an earlier one.
    verdict = models.CharField(_("triage"), max_length=15, choices=Finding.Verdict.choices, blank=True)
    reason = models.TextField(_("reason"), blank=True)
    expires_at = models.DateTimeField(_("expires"), null=True)
    exploited = models.BooleanField(default=False)  # whether that was known when it was decided

    by = models.CharField(_("decided by"), max_length=254, blank=True)  # an address, or a document's author
    document = models.CharField(_("VEX document"), max_length=255, blank=True)
    at = models.DateTimeField(_("decided"), default=timezone.now)

    project_path = "target__project"
    write_right = Right.WORK

    class Meta:
        verbose_name = verbose_name_plural = _("triage")
        indexes = [unsealed("triage")]

    def __str__(self) -> str:
        return f"{self.ids[0]} · {self.package}"
