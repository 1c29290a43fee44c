"""Who a message can go to."""

from typing import NamedTuple

from django.db.models import QuerySet

from alerts.models.channels import Channel
from alerts.models.ledger import CHANNEL
from core.models import Membership, Participant, Party, Project, User


class Address(NamedTuple):
    email: str
    label: str
    language: str = ""  # the tenant's, if empty
    time_zone: str = ""


def address_of(user: User) -> Address:
    return Address(user.email, str(user), user.language, user.time_zone)


def people(rows: QuerySet[Participant] | QuerySet[Membership]) -> list[Address]:
    return [
        address_of(row.user)
        for row in rows.filter(user__is_active=True).select_related("user").order_by("pk")
    ]


def managers(project: Project) -> list[Address]:
    """The tenant's admins stand in for a project that has no manager."""
    return people(project.participants.filter(role=Participant.Role.MANAGER)) or admins(project.tenant_id)


def deputies(project: Project) -> list[Address]:
    return people(project.participants.filter(deputy=True)) or managers(project)


def admins(tenant_id: int) -> list[Address]:
    return people(Membership.objects.filter(tenant_id=tenant_id, role=Membership.Role.ADMIN))


def parties(project: Project, role: str) -> list[Address]:
    named = Party.objects.filter(project=project, role__key=role).exclude(email="").order_by("pk")
    return [Address(party.email, f"{party.name} ({role})") for party in named]


def address_of_channel(channel: Channel) -> Address:
    return Address(f"{CHANNEL}{channel.uid}", channel.name)


def channels(project: Project) -> list[Address]:
    return [address_of_channel(channel) for channel in Channel.objects.filter(project=project, enabled=True)]
