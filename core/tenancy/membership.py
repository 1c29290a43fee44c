"""Changing someone's place in a tenant, which always keeps an admin."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.tenancy.identity import system
from core.tenancy.members import Membership
from core.tenancy.models import Tenant, User


def memberships_of(user: User) -> list[Membership]:
    with system("credential"):
        return list(Membership.objects.filter(user=user).select_related("tenant").order_by("tenant__name"))


def keep_an_admin(*, without: Membership) -> None:
    """Call inside the transaction that demotes or removes the member."""
    # Without the lock, two admins who demote each other at once would each count on the other.
    Tenant.objects.select_for_update(no_key=True).get(pk=without.tenant_id)
    admins = Membership.objects.filter(
        tenant_id=without.tenant_id, role=Membership.Role.ADMIN, user__is_active=True
    )
    if list(admins.values_list("pk", flat=True)[:2]) == [without.pk]:
        cause = _("This is the last admin. Make someone else an admin first.")
        raise ValidationError({"role": ValidationError(cause, "last_admin")})


@transaction.atomic
def set_role(member: Membership, *, role: str) -> None:
    if role != Membership.Role.ADMIN:
        keep_an_admin(without=member)
    member.role = role
    member.save(update_fields=["role"])
