from django.db import models
from django.utils.translation import gettext_lazy as _

from core.tenancy.owned import Owned
from scans.models.runs import Run


class Fix(Owned):
    """The smallest upgrade that clears one package's findings in one file."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fixes")
    path = models.TextField(_("file"))
    package = models.CharField(_("package"), max_length=500)
    version = models.CharField(_("version"), max_length=200)
    upgrade = models.CharField(_("upgrade to"), max_length=200, blank=True)
    patch = models.TextField(_("patch"), blank=True)
    command = models.TextField(_("command"), blank=True)
    fixed_count = models.PositiveIntegerField(_("findings fixed"), default=0)  # only a proven patch counts

    project_path = "run__target__project"
