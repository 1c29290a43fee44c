from datetime import date

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.tenancy.owned import Keyed, Owned, Public, Right
from scans.models.targets import Target


class System(Keyed):
    projects = models.ManyToManyField(Project, blank=True, related_name="systems", verbose_name=_("projects"))

    project_path = None
    write_right = Right.ADMIN

    class Meta(Keyed.Meta):
        verbose_name = _("system")
        verbose_name_plural = _("systems")


class Version(Public):
    system = models.ForeignKey(System, models.CASCADE, related_name="versions", verbose_name=_("system"))
    version = models.CharField(_("version"), max_length=100)
    support_end = models.DateField(_("last day of support"), null=True, blank=True, db_index=True)
    targets = models.ManyToManyField(
        Target, blank=True, related_name="versions", verbose_name=_("targets that ship in it")
    )

    project_path = None
    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("system version")
        verbose_name_plural = _("system versions")
        constraints = [models.UniqueConstraint(fields=["system", "version"], name="one_version")]

    def __str__(self) -> str:
        return f"{self.system} {self.version}"

    @property
    def days_left(self) -> int | None:
        """By the tenant's calendar. Select `tenant` when listing many."""
        return days_until(self.support_end, self) if self.support_end else None


def days_until(day: date, row: Owned) -> int:
    return (day - timezone.localdate(timezone=row.tenant.zone)).days


class Stage(Owned):
    """A version has come within 90, 30 or 7 days of an end date. A changed date starts afresh."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="stages")
    support_end = models.DateField()
    name = models.CharField(max_length=3)
    reached_at = models.DateTimeField(default=timezone.now)

    project_path = None
    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("support reminder")
        verbose_name_plural = _("support reminders")
        constraints = [models.UniqueConstraint(fields=["version", "support_end", "name"], name="one_stage")]

    def __str__(self) -> str:
        return f"{self.support_end} {self.name}"

    @property
    def occurrence(self) -> str:
        return f"support:{self.pk}"
