"""Whom a target lists for its alerts, and a project's default list."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from core.models import Participant, PartyRole, Project, User
from core.projects.history import record_change
from scans.models.targets import Recipient, Target

Entry = Mapping[str, str]  # {"participant": address} or {"party_role": key}


def listed(owner: Target | Project) -> list[dict[str, str]]:
    """Prefetch `recipients__user` and `recipients__party_role` when listing many targets."""
    rows = (
        owner.recipients.all()
        if isinstance(owner, Target)
        else Recipient.objects.filter(project=owner, target=None)
    )
    return [row.entry for row in rows]


def default_list(project: Project) -> list[dict[str, str]]:
    """What a new target starts with: the project's list, less the people who have left."""
    present = Q(user=None) | Q(user__in=Participant.objects.filter(project=project).values("user"))
    rows = Recipient.objects.filter(present, project=project, target=None)
    return [row.entry for row in rows.select_related("user", "party_role")]


def resolve(entry: Entry, project: Project) -> Recipient:
    if entry.keys() == {"participant"}:
        address = str(entry["participant"]).strip().lower()
        if participant := Participant.objects.filter(project=project, user__email=address).first():
            return Recipient(project=project, user=participant.user)
        cause = _("%(name)s is not a participant of this project.") % {"name": address}
    elif entry.keys() == {"party_role"}:
        if role := PartyRole.objects.filter(key=entry["party_role"]).first():
            return Recipient(project=project, party_role=role)
        cause = _("There is no party role “%(name)s”.") % {"name": entry["party_role"]}
    else:
        cause = _("A recipient is either a participant or a party role.")
    raise ValidationError({"alert_recipients": ValidationError(cause, "GRC_400145")})


@transaction.atomic
def set_recipients(owner: Target | Project, entries: Iterable[Entry], *, by: User | None) -> None:
    target, project = (owner, owner.project) if isinstance(owner, Target) else (None, owner)
    current = Recipient.objects.filter(project=project, target=target)
    before = [row.entry for row in current.select_related("user", "party_role")]
    # Someone who has left stays listed, and is skipped, so that an unchanged list can always be saved.
    if (entries := list(entries)) == before:
        return
    rows = {(row.user_id, row.party_role_id): row for row in (resolve(entry, project) for entry in entries)}
    after = [row.entry for row in rows.values()]
    if sorted(map(str, before)) == sorted(map(str, after)):
        return
    current.delete()
    for row in rows.values():
        row.target = target
    Recipient.objects.bulk_create(rows.values())
    record_change(owner, project=project, field="recipients", before=before, after=after, by=by)
    if target:
        Target.objects.filter(pk=target.pk).update(recipients_changed=True)


def labels(target: Target) -> list[str]:
    return [str(row.user or row.party_role) for row in target.recipients.select_related("user", "party_role")]
