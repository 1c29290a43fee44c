"""The first tenant and admin of a new installation."""

import secrets

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction

from core.models import Membership, Tenant, User
from core.tenancy.identity import system

FIRST_ADDRESS = "admin@example.com"


def new_password(user: User) -> str:
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save()
    return password


@transaction.atomic
def ensure_first_admin(email: str | None) -> tuple[User, str] | None:
    """Give one admin a password, if nobody has ever had a way to sign in."""
    without_password = User.objects.filter(
        password__regex=f"^({UNUSABLE_PASSWORD_PREFIX}|$)", last_login=None
    )
    if without_password.count() < User.objects.count():
        return None
    with system("command"):
        member = Membership.objects.filter(role=Membership.Role.ADMIN).order_by("pk").first()
        if member is None or email:
            tenant = Tenant.objects.order_by("pk").first() or Tenant.objects.create(
                key="main", name="Duecourse"
            )
            user, _ = User.objects.get_or_create(email=(email or FIRST_ADDRESS).lower())
            member, _ = Membership.objects.update_or_create(
                tenant=tenant, user=user, defaults={"role": Membership.Role.ADMIN}
            )
    member.user.is_superuser = True
    return member.user, new_password(member.user)
