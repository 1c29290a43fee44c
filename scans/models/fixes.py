from django.db import models
from django.utils.translation import gettext_lazy as _

from core.tenancy.owned import Owned
from scans.models.runs import Run


class Fix(Owned):
    """The smallest upgrade that clears one package's findings in one file."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fixes")
    path = models.TextField(_("file"))
    package = models.CharField(_("package"), max_length=500)
    version = models.CharField(_("version"), max_length=500)
    upgrade = models.CharField(_("upgrade to"), max_length=500, blank=True)  # empty if no release clears them
    ids = models.JSONField(_("ids"), default=list)  # each finding's main id
    patch = models.TextField(_("patch"), blank=True)  # applies after those of the run's earlier rows
    command = models.TextField(_("command"), blank=True)
    fixed_count = models.PositiveIntegerField(_("findings fixed"), default=0)  # only a proven patch counts

    project_path = "run__target__project"

    class Meta:
        ordering = ["id"]
