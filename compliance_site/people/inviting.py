"""People join a tenant only by accepting an invitation."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from alerts.addresses import Address
from alerts.ledger import record
from alerts.models.ledger import Kind
from core.models import Membership, Tenant, User
from core.tenancy.identity import in_tenant
from core.tenancy.invitations import Invitation


@transaction.atomic
def invite(*, email: str, role: str, by: User) -> Invitation:
    """Replaces an earlier invitation to the address, whose link then opens nothing."""
    invitation = Invitation(email=email.strip().lower(), role=role, invited_by=by.email)
    if Membership.objects.filter(user__email=invitation.email).exists():
        cause = _("This person already belongs to the tenant.")
        raise ValidationError({"email": ValidationError(cause, "already_member")})
    Invitation.objects.filter(email=invitation.email).delete()
    invitation.full_clean()
    invitation.save()
    record(
        Kind.INVITATION,
        tenant=invitation.tenant,
        project=None,
        occurrence=f"invitation:{invitation.uid}",
        stage="invited",
        # No name or language from an account: the tenant's admins read this row.
        to=[Address(invitation.email, invitation.email)],
        facts={
            "title": invitation.tenant.name,
            "invitation": str(invitation.uid),
            "role": role,
            "by": by.email,
            "expires_at": invitation.expires_at.isoformat(),
        },
    )
    return invitation


@transaction.atomic
def found_tenant(tenant: Tenant, *, admin: str, by: User) -> None:
    """The operator who names themselves as its first admin joins at once; anyone else is invited."""
    tenant.save()
    with in_tenant(tenant.pk):
        if admin.lower() == by.email:
            Membership.objects.create(user=by, role=Membership.Role.ADMIN)
        else:
            invite(email=admin, role=Membership.Role.ADMIN, by=by)
