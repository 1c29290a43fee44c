from django.db import models
from django.utils.translation import gettext_lazy as _


class Severity(models.TextChoices):
    CRITICAL = "critical", _("Critical")
    HIGH = "high", _("High")
    MEDIUM = "medium", _("Medium")
    LOW = "low", _("Low")
    NONE = "none", _("None")
    UNKNOWN = "unknown", _("Unknown")


class Threshold(models.TextChoices):
    CRITICAL = "critical", _("Critical only")
    HIGH = "high", _("High and above")
    MEDIUM = "medium", _("Medium and above")
    ALL = "all", _("Every severity")


class Mode(models.TextChoices):
    REPORT_ONLY = "report-only", _("Report only")
    FIX = "fix", _("Propose fixes")
    FIX_AND_PR = "fix-and-pr", _("Propose fixes and open a pull request")


def severities_at(threshold: str) -> list[str]:
    """The severities that a threshold lets through, worst first."""
    return (
        Severity.values
        if threshold == Threshold.ALL
        else Severity.values[: Severity.values.index(threshold) + 1]
    )
