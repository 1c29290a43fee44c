from types import SimpleNamespace

import pytest
from django.apps import apps
from django_celery_beat.models import (
    ClockedSchedule,
    CrontabSchedule,
    IntervalSchedule,
    PeriodicTask,
    SolarSchedule,
)

from compliance_site.operations.purging import rows_of
from core.models import Project, Tenant, User
from core.tenancy.identity import in_tenant
from scans.models.batches import Batch
from tests.operations.furniture import every_row, furnish
from tests.operations.isolation.visits import Visitor

PROJECT_WORD, TENANT_WORD = "zebra", "walrus"


def first_rows(project):
    """A row of each model: the project's own where it has one."""
    tables = [model._base_manager.all() for model in apps.get_models()] + rows_of([project.pk])
    tables += [
        Batch.objects.filter(runs__target__project=project),
        Tenant.objects.filter(pk=project.tenant_id),
    ]
    return {rows.model: row for rows in tables if (row := rows.order_by("pk").first())}


def add_timers():
    every = IntervalSchedule.objects.create(every=5, period="minutes")
    PeriodicTask.objects.create(name="tick", task="duecourse.tick", interval=every)
    CrontabSchedule.objects.create()
    ClockedSchedule.objects.create(clocked_time="2030-01-01T00:00Z")
    SolarSchedule.objects.create(event="sunset", latitude=0, longitude=0)


@pytest.fixture
def world(tenant):
    """`hidden` has a row of each model, from the project and the tenant that the visitors must not reach."""
    add_timers()
    furnish(PROJECT_WORD, shared=TENANT_WORD)
    project = Project.objects.get()
    inside = {(rows.model, row.pk): row for rows in rows_of([project.pk]) for row in rows}
    return SimpleNamespace(hidden=first_rows(project), inside=inside)


@pytest.fixture
def visit(world, tenant, request):
    """Gives a visitor in one of the three roles, and a row of each model from a project of their own."""

    def visitor(role, client_for):
        uids = [str(row.uid) for row in world.inside.values() if hasattr(row, "uid")]
        frozen, closed, words, own = set(every_row()), {(Tenant, tenant.pk)}, [PROJECT_WORD, *uids], {}
        if role == "auditor":
            member, words = request.getfixturevalue("auditor"), []
        elif role == "outsider":
            member, words = request.getfixturevalue("outsider"), [*words, TENANT_WORD]
            frozen -= {(Tenant, member.tenant_id), (User, member.user_id), (type(member), member.pk)}
            with in_tenant(member.tenant_id):
                furnish("own")
                own = first_rows(Project.objects.get())
        else:
            member, closed = furnish("own"), set(world.inside)
            own = first_rows(Project.objects.get(key="own"))
        return Visitor(client_for(member), frozen=frozen, closed=closed, words=words), own

    return visitor
