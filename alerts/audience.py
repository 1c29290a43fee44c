"""Whom a target's list of recipients reaches at this moment."""

from alerts.addresses import Address, parties, people
from core.models import Participant
from scans.models.targets import Recipient, Target


def audience(target: Target) -> list[Address] | None:
    """None when nobody is listed; empty when those listed have left or have no address."""
    listed = list(Recipient.objects.filter(target=target).values_list("user", "party_role__key"))
    if not listed:
        return None
    users = [user for user, _ in listed if user]
    found = people(Participant.objects.filter(project=target.project_id, user__in=users)) if users else []
    for _, role in listed:
        if role:
            found += parties(target.project, role)
    return found
