"""Who may do what. The admin and the API both ask here, at the moment of use."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from core.projects.models import Participant, Project
from core.tenancy.members import Membership
from core.tenancy.owned import Owned, Right, Row


def holds_everywhere(member: Membership, right: Right) -> bool:
    return member.role == Membership.Role.ADMIN or (
        member.role == Membership.Role.AUDITOR and right == Right.READ
    )


def participations(member: Membership, right: Right) -> QuerySet[Participant]:
    own = Participant.objects.filter(user_id=member.user_id)
    if right == Right.ADMIN or member.role == Membership.Role.AUDITOR:
        return own.none()
    return own.filter(role=Participant.Role.MANAGER) if right == Right.PLAN else own


def visible(rows: QuerySet[Row], member: Membership, right: Right = Right.READ) -> QuerySet[Row]:
    """Those of the rows on which the member has the right."""
    path = rows.model.project_path
    if holds_everywhere(member, right):
        return rows
    if path is None:
        return rows if right == Right.READ else rows.none()
    return rows.filter(**{f"{path or 'pk'}__in": participations(member, right).values("project")})


def project_of(row: Owned) -> Project | None:
    if row.project_path is None:
        return None
    step: object = row
    for name in filter(None, row.project_path.split("__")):
        step = getattr(step, name, None)
    return step if isinstance(step, Project) else None


def may(member: Membership, right: Right, row: Owned | None = None) -> bool:
    """Whether the member has the right on the row, which may be unsaved; with no row, in any project."""
    if row is not None and row.tenant_id != member.tenant_id:
        return False
    if holds_everywhere(member, right):
        return True
    if row is None:
        return participations(member, right).exists()
    if row.project_path is None:
        return right == Right.READ
    project = project_of(row)
    return bool(project and project.pk and participations(member, right).filter(project=project).exists())


def may_add(member: Membership, model: type[Owned]) -> bool:
    """Projects and tenant-wide rows are for admins; the rest for those with the right in some project."""
    return may(member, model.write_right if model.project_path else Right.ADMIN)


def require(member: Membership, right: Right, row: Owned | None = None) -> None:
    if not may(member, right, row):
        raise PermissionDenied
