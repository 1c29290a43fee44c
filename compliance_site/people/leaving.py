"""Taking someone out of a project or the tenant, and handing their jobs on."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core.models import Membership, Participant, User
from core.tenancy.membership import keep_an_admin
from recurrence.jobs import reassign


def places_of(member: Membership) -> QuerySet[Participant]:
    return Participant.objects.filter(user_id=member.user_id).select_related("project").order_by("pk")


def possible_successors(participant: Participant) -> QuerySet[User]:
    others = Participant.objects.filter(project_id=participant.project_id).exclude(pk=participant.pk)
    return User.objects.filter(pk__in=others.values("user"), is_active=True).order_by("email")


@transaction.atomic
def remove_participant(participant: Participant, *, successor: User | None, by: User) -> None:
    """With no successor, reminders of a job that has no assignee left go to the project's managers."""
    if participant.jobs.exists():
        if successor and not possible_successors(participant).contains(successor):
            cause = _("%(name)s is not one of the other participants of %(project)s.")
            names = {"name": successor.email, "project": participant.project.name}
            raise ValidationError({"reassign_to": ValidationError(cause, "not_participant", names)})
        reassign(participant, to=successor, by=by)
    participant.delete()


@transaction.atomic
def remove_member(member: Membership, *, successors: Mapping[Participant, User | None], by: User) -> None:
    """Their API keys go with them. Their account, and their place in other tenants, stay."""
    keep_an_admin(without=member)
    for participant in places_of(member):
        remove_participant(participant, successor=successors.get(participant), by=by)
    member.delete()
