import secrets

from django.db import models

from core.models import Membership
from core.tenancy.owned import Owned


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class CalendarKey(Owned):
    """The secret in the address of one person's feed. It is kept as it is, so that they can copy it again."""

    membership = models.OneToOneField(Membership, models.CASCADE, related_name="calendar_key")
    secret = models.CharField(max_length=64, unique=True, default=new_secret)

    project_path = None
