"""Announcing ends of support. Stages are thresholds, not dates to hit, so an outage skips nothing."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from alerts.addresses import Address, address_of, admins
from alerts.ledger import record
from alerts.models.ledger import Kind, Notification
from core.models import Participant, Project
from core.projects.models import CRA
from core.tenancy.identity import in_tenant
from support_end.models import Stage, Version

THRESHOLDS = (7, 30, 90)


def stage_at(days_left: int | None) -> str | None:
    """The most urgent stage reached, and none after the end."""
    if days_left is None or days_left < 0:
        return None
    return next((f"d{days}" for days in THRESHOLDS if days_left <= days), None)


def announcing_projects() -> QuerySet[Project]:
    return Project.objects.filter(status=Project.Status.ACTIVE, framework=CRA)


def near_their_end() -> QuerySet[Version]:
    today = timezone.now().date()
    managers = Participant.objects.filter(role=Participant.Role.MANAGER, user__is_active=True)
    projects = announcing_projects().prefetch_related(
        Prefetch("participants", managers.select_related("user"), to_attr="managers")
    )
    # A day more on each side covers every tenant's calendar.
    window = (today - timedelta(days=1), today + timedelta(days=max(THRESHOLDS) + 1))
    return (
        Version.objects.filter(support_end__range=window)
        .select_related("tenant", "system")
        .prefetch_related("stages", Prefetch("system__projects", projects.order_by("pk")))
    )


def messages_of(stages: Iterable[Stage]) -> QuerySet[Notification]:
    stages = list(stages)
    return Notification.objects.filter(
        tenant_id__in={stage.tenant_id for stage in stages},
        kind=Kind.SUPPORT_END,
        occurrence__in=[stage.occurrence for stage in stages],
    )


def audience(version: Version) -> dict[Address, Project]:
    """Each person, with the first of their projects. Admins stand in when none has a manager."""
    projects = list(version.system.projects.all())
    people: dict[Address, Project] = {}
    for project in projects:
        for manager in project.managers:  # type: ignore[attr-defined]
            people.setdefault(address_of(manager.user), project)
    if projects and not people:
        return dict.fromkeys(admins(version.tenant_id), projects[0])
    return people


def announce_stages() -> None:
    versions = list(near_their_end())
    stages = [stage for version in versions for stage in version.stages.all()]
    told = set(messages_of(stages).values_list("occurrence", "recipient_email"))
    for version in versions:
        if name := stage_at(version.days_left):
            with in_tenant(version.tenant_id):
                announce(version, name, told)


def announce(version: Version, name: str, told: set[tuple[str, str]]) -> None:
    assert version.support_end
    reached = {(stage.support_end, stage.name): stage.occurrence for stage in version.stages.all()}
    known = reached.get((version.support_end, name))
    untold = {
        person: project for person, project in audience(version).items() if (known, person.email) not in told
    }
    if not untold:
        return
    facts = {
        "system": version.system.name,
        "version": version.version,
        "version_id": version.pk,
        "support_end": str(version.support_end),
        "days_left": version.days_left,
    }
    with transaction.atomic():
        stage, _ = Stage.objects.get_or_create(version=version, support_end=version.support_end, name=name)
        for person, project in untold.items():
            record(
                Kind.SUPPORT_END,
                tenant=version.tenant,
                project=project,
                occurrence=stage.occurrence,
                stage=name,
                to=[person],
                facts=facts,
            )
