"""A user's place in a tenant, and the keys that act for it."""

import hashlib
import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.tenancy.models import User
from core.tenancy.owned import Public, Right


class Membership(Public):
    class Role(models.TextChoices):
        ADMIN = "admin", _("Admin")
        AUDITOR = "auditor", _("Auditor")
        MEMBER = "member", _("Member")

    user = models.ForeignKey(User, models.CASCADE, related_name="memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role.choices, default=Role.MEMBER)

    project_path = None
    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("person")
        verbose_name_plural = _("people")
        constraints = [models.UniqueConstraint(fields=["tenant", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def language(self) -> str:
        return self.user.language or self.tenant.language

    @property
    def time_zone(self) -> str:
        return self.user.time_zone or self.tenant.time_zone


def digest(secret: str) -> str:
    # A fast hash is enough: the secret is 256 random bits, not a password.
    return hashlib.sha256(secret.encode()).hexdigest()


class ApiKey(Public):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="api_keys", editable=False)
    name = models.CharField(_("name"), max_length=200, blank=True)
    prefix = models.CharField(_("starts with"), max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)

    project_path = None

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.name or f"{self.prefix}…"

    def issue(self) -> str:
        """Save with a new secret and return it. Only its hash is kept."""
        secret = f"dc_{secrets.token_urlsafe(32)}"
        self.prefix, self.digest = secret[:9], digest(secret)
        self.save()
        return secret
