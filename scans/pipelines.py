"""Where a Dependency-Track upload goes. Its project is our target; its parent, our project."""

from contextlib import suppress
from hashlib import sha256
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from core.models import Membership, Participant, Project
from core.projects.access import holds_everywhere, require, visible
from core.tenancy.owned import Right, Row
from scans.models.targets import Target
from scans.recipients import set_recipients
from scans.targets import save_target

INBOX = "pipeline-uploads"


def key_of(name: str, version: str) -> str:
    key = f"{name}@{version}" if version else name
    return key if len(key) <= 100 else f"{key[:83]}-{sha256(key.encode()).hexdigest()[:16]}"


def name_of(name: str, version: str) -> str:
    return f"{name} {version}".strip()


def addressed(rows: QuerySet[Row], uid: UUID) -> Row | None:
    """A key may hold the UUID that Dependency-Track gave, so that a pipeline keeps using it."""
    return rows.filter(Q(uid=uid) | Q(key=str(uid))).first()


def named(rows: QuerySet[Row], name: str, version: str) -> Row | None:
    if row := rows.filter(key=key_of(name, version)).first():
        return row
    alike = list(rows.filter(name=name_of(name, version))[:2])
    if len(alike) > 1:
        cause = _("Several are called “%(name)s”. Give the UUID of the one you mean.")
        raise ValidationError(cause, "ambiguous", {"name": name_of(name, version)})
    return alike[0] if alike else None


def find_parent(member: Membership, uid: UUID | None, name: str, version: str) -> Project | None:
    projects = visible(Project.objects.all(), member)
    if not uid and not name:
        return None
    parent = addressed(projects, uid) if uid else named(projects, name, version) or named(projects, name, "")
    if not parent:
        raise Http404(_("There is no project “%(name)s” to be the parent.") % {"name": uid or name})
    return parent


def choose_parent(member: Membership, name: str) -> Project:
    """Beside the product's other versions, else in the project of its name, else in the only one."""
    require(member, Right.PLAN)
    active = visible(Project.objects.filter(status=Project.Status.ACTIVE), member, Right.PLAN)
    versions = Target.objects.filter(Q(key__startswith=f"{name}@") | Q(key=name) | Q(name=name))
    for projects in (
        active.filter(pk__in=versions.values("project")),
        active.filter(Q(key=name) | Q(name=name)),
        active,
    ):
        if len(found := list(projects[:2])) == 1:
            return found[0]
    if holds_everywhere(member, Right.PLAN):
        return inbox(member)
    cause = _("Say which project the new target belongs to, with parentName or parentUUID.")
    raise ValidationError({"parentName": ValidationError(cause, "required")})


def inbox(admin: Membership) -> Project:
    """Where an admin's uploads go when nothing says where. Whoever started it is alerted."""
    project, created = Project.objects.get_or_create(key=INBOX, defaults={"name": _("Pipeline uploads")})
    if created:
        Participant.objects.create(project=project, user=admin.user, role=Participant.Role.MANAGER)
        set_recipients(project, [{"participant": admin.user.email}], by=admin.user)
    return project


def create_target(
    member: Membership, parent: Project | None, name: str, version: str, tags: list[str]
) -> Target:
    key = key_of(name, version)
    try:
        with transaction.atomic():
            project = parent or choose_parent(member, name)
            target = Target(project=project, key=key, name=name_of(name, version)[:200])
            require(member, Right.PLAN, target)
            return save_target(target, by=member.user, tags=tags)
    except (IntegrityError, ValidationError):
        # Parallel jobs of one pipeline race to create it.
        with suppress(Target.DoesNotExist):
            return visible(Target.objects.all(), member).get(key=key)
        raise
