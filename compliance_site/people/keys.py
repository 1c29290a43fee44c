"""Issuing API keys."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import ApiKey


def issue_key(key: ApiKey, *, through: ApiKey | None = None) -> str:
    """Returns the secret. A key made through another expires no later, or expiry would mean nothing."""
    if key.expires_at and key.expires_at <= timezone.now():
        raise ValidationError({"expires_at": ValidationError(_("This time has already passed."), "past")})
    if through and through.expires_at:
        key.expires_at = min(through.expires_at, key.expires_at or through.expires_at)
    key.clean_fields(exclude=["prefix", "digest"])
    return key.issue()
