from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.tenancy.owned import Owned, Right


class Chain(Owned):
    """Where a project's chain ends. Sealing locks this row, and it shows when the last seals are deleted."""

    project = models.OneToOneField(Project, models.PROTECT, related_name="chain")
    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64)
    sealed_at = models.DateTimeField(null=True)

    write_right = Right.ADMIN


class Seal(Owned):
    """One link of a chain. It holds a record's digest, and the record stays in its own table."""

    class Kind(models.TextChoices):
        ATTEMPT = "attempt", _("Delivery attempt")
        ACKNOWLEDGEMENT = "acknowledgement", _("Acknowledgement")
        ROUND = "round", _("Round")
        EVIDENCE = "evidence", _("Evidence")
        RUN = "run", _("Scan")
        TRIAGE = "triage", _("Triage")
        CASE_EVENT = "case_event", _("Case event")
        CHANGE = "change", _("Change of settings")

    project = models.ForeignKey(
        Project, models.PROTECT, related_name="+", db_index=False, verbose_name=_("project")
    )
    position = models.PositiveBigIntegerField(_("place in the chain"))
    kind = models.CharField(_("kind"), max_length=20, choices=Kind.choices)
    record = models.UUIDField(_("record"), unique=True)
    at = models.DateTimeField(_("happened"))
    sealed_at = models.DateTimeField(_("sealed"))
    digest = models.CharField(_("record's SHA-256"), max_length=64)
    hash = models.CharField(_("chain's hash"), max_length=64)

    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("sealed record")
        verbose_name_plural = _("sealed records")
        constraints = [models.UniqueConstraint(fields=["project", "position"], name="one_link")]

    def __str__(self) -> str:
        return f"#{self.position} {self.get_kind_display()}"
