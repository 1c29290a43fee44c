"""An offer to join a tenant. It names an address only, so it says nothing of who has an account."""

from datetime import datetime, timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.tenancy.identity import in_tenant, system
from core.tenancy.members import Membership
from core.tenancy.models import User
from core.tenancy.owned import Public, Right

LIFETIME = timedelta(days=7)
SALT = "duecourse.invitation"
NOT_OPEN = _("This invitation has been used, withdrawn or has expired. Ask for a new one.")


def default_expiry() -> datetime:
    return timezone.now() + LIFETIME


class Invitation(Public):
    """Holds no secret: its link is signed when it is needed. Accepting or withdrawing it deletes it."""

    email = models.EmailField(_("email address"), db_index=True)
    role = models.CharField(
        _("role"), max_length=10, choices=Membership.Role.choices, default=Membership.Role.MEMBER
    )
    invited_by = models.CharField(_("invited by"), max_length=254, editable=False)
    expires_at = models.DateTimeField(_("expires"), default=default_expiry, editable=False)

    project_path = None
    write_right = Right.ADMIN

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")
        constraints = [models.UniqueConstraint(fields=["tenant", "email"], name="one_invitation")]

    def __str__(self) -> str:
        return self.email


def token_for(uid: str, *, sent_to: str) -> str:
    """It names the address that it goes to, so a copy redirected to another mailbox opens nothing."""
    return signing.dumps([uid, sent_to.lower()], salt=SALT)


def open_invitations(email: str) -> list[Invitation]:
    waiting = Invitation.objects.filter(email=email, expires_at__gt=timezone.now())
    with system("credential"):
        return list(waiting.select_related("tenant").order_by("pk"))


def find_invitation(*, uid: str, email: str) -> Invitation | None:
    return next((found for found in open_invitations(email) if str(found.uid) == uid), None)


def invitation_behind(token: str) -> Invitation | None:
    try:
        uid, email = signing.loads(token, salt=SALT)
    except signing.BadSignature:
        return None
    return find_invitation(uid=uid, email=email)


def accept(invitation: Invitation, *, user: User) -> Membership:
    """Someone who has joined in the meantime keeps their role."""
    offer = Invitation.objects.filter(pk=invitation.pk, email=user.email, expires_at__gt=timezone.now())
    with in_tenant(invitation.tenant_id), transaction.atomic():
        if not offer.delete()[0]:
            raise ValidationError(NOT_OPEN, "not_open")
        return Membership.objects.get_or_create(user=user, defaults={"role": invitation.role})[0]
