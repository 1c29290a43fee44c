import re
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.tenancy.members import Membership
from core.tenancy.models import User
from core.tenancy.owned import Keyed, Public

CRA = "CRA_2024"
VULNERABILITY_CONTACT = "vulnerability-contact"
UP_TO_A_YEAR = [MinValueValidator(1), MaxValueValidator(24 * 365)]


class Unit(models.TextChoices):
    HOURLY = "hourly", _("Hourly")
    DAILY = "daily", _("Daily")
    WEEKLY = "weekly", _("Weekly")
    MONTHLY = "monthly", _("Monthly")
    QUARTERLY = "quarterly", _("Quarterly")
    SEMI_ANNUALLY = "semi_annually", _("Every half year")
    ANNUALLY = "annually", _("Yearly")


class Project(Keyed):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        COMPLETED = "completed", _("Completed")
        ARCHIVED = "archived", _("Archived")

    status = models.CharField(_("status"), max_length=10, choices=Status.choices, default=Status.ACTIVE)
    framework = models.CharField(
        _("framework"),
        max_length=50,
        blank=True,
        help_text=_("Such as CRA_2024 or CMMC. Only CRA_2024 projects hear about ends of support."),
    )
    default_frequency = models.CharField(
        _("default frequency"), max_length=20, choices=Unit.choices, blank=True
    )
    exploited_ack_hours = models.PositiveSmallIntegerField(
        _("hours to acknowledge an exploited finding"), default=4, validators=UP_TO_A_YEAR
    )
    other_ack_hours = models.PositiveSmallIntegerField(
        _("hours to acknowledge other alerts"), null=True, blank=True, validators=UP_TO_A_YEAR
    )

    project_path = ""

    class Meta(Keyed.Meta):
        verbose_name = _("project")
        verbose_name_plural = _("projects")

    def clean(self) -> None:
        super().clean()
        # Typed another way, the framework would silently cost the project its support reminders.
        if re.fullmatch(r"(eu)?\W*cra[\W_]*(2024)?", self.framework.strip(), re.IGNORECASE):
            self.framework = CRA


class Participant(Public):
    class Role(models.TextChoices):
        MANAGER = "manager", _("Manager")
        MEMBER = "member", _("Member")

    project = models.ForeignKey(
        Project, models.CASCADE, related_name="participants", verbose_name=_("project")
    )
    user = models.ForeignKey(User, models.CASCADE, related_name="participations", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role.choices, default=Role.MEMBER)
    deputy = models.BooleanField(
        _("deputy"), default=False, help_text=_("Is told when nobody answers an alert.")
    )

    class Meta:
        verbose_name = _("participant")
        verbose_name_plural = _("participants")
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_participation")]

    def __str__(self) -> str:
        return str(self.user)

    def clean(self) -> None:
        if self.user_id and not Membership.objects.filter(tenant_id=self.tenant_id, user=self.user).exists():
            raise ValidationError({"user": _("This person does not belong to the tenant.")})


@receiver(post_delete, sender=Membership)
def leave_projects(instance: Membership, **kwargs: Any) -> None:
    Participant.objects.filter(tenant_id=instance.tenant_id, user_id=instance.user_id).delete()


class PartyRole(models.Model):
    """One list serves the whole installation."""

    key = models.SlugField(_("key"), unique=True)
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("party role")
        verbose_name_plural = _("party roles")

    def __str__(self) -> str:
        return gettext(self.name)


class Party(Public):
    project = models.ForeignKey(Project, models.CASCADE, related_name="parties", verbose_name=_("project"))
    name = models.CharField(_("name"), max_length=200)
    role = models.ForeignKey(PartyRole, models.PROTECT, related_name="+", verbose_name=_("role"))
    email = models.EmailField(_("email address"), blank=True)

    class Meta:
        verbose_name = _("party")
        verbose_name_plural = _("parties")

    def __str__(self) -> str:
        return self.name


class Audit(Keyed):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        CLOSED = "closed", _("Closed")

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits", verbose_name=_("project"))
    status = models.CharField(_("status"), max_length=10, choices=Status.choices, default=Status.OPEN)

    class Meta(Keyed.Meta):
        verbose_name = _("audit")
        verbose_name_plural = _("audits")
