from django.db import models
from django.utils.translation import gettext_lazy as _

from core.projects.models import Unit


class Frequency(models.Model):
    """One list serves the whole installation. Switching a unit off leaves the jobs that use it running."""

    code = models.CharField(_("unit"), max_length=20, choices=Unit.choices, unique=True)
    order = models.PositiveSmallIntegerField(_("order"))
    enabled = models.BooleanField(_("offered"), default=True)

    class Meta:
        ordering = ["order", "pk"]
        verbose_name = _("frequency")
        verbose_name_plural = _("frequencies")

    def __str__(self) -> str:
        return self.get_code_display()
