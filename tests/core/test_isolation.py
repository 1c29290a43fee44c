from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import ProgrammingError, connection, transaction

from core.models import Audit, Project
from core.tenancy.identity import IsolationError, in_tenant, nobody, system
from tests.factories import ProjectFactory

postgres_only = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")


def raw_names():
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM core_project")
        return [name for (name,) in cursor.fetchall()]


def test_a_query_with_no_tenant_raises(project):
    with nobody(), pytest.raises(IsolationError):
        Project.objects.count()


def test_a_new_thread_has_no_tenant(project):
    with ThreadPoolExecutor() as pool, pytest.raises(IsolationError):
        pool.submit(Project.objects.count).result()


def test_a_queryset_follows_the_tenant_in_which_it_runs(project, outsider):
    rows = Project.objects.all()
    with in_tenant(outsider.tenant_id):
        assert list(rows) == []
        assert rows.update(name="Taken") == 0
        assert rows.delete()[0] == 0


def test_a_system_duty_sees_every_tenant(project, outsider):
    with in_tenant(outsider.tenant_id):
        other = ProjectFactory()
    with system("tick"):
        assert set(Project.objects.all()) == {project, other}


@pytest.mark.parametrize(
    "write",
    [
        lambda project: project.save(),
        lambda project: project.delete(),
        lambda project: Audit.objects.create(project=project, name="Audit"),
        lambda project: Audit.objects.bulk_create([Audit(project=project, key="audit")]),
        lambda project: Project.objects.update(tenant=project.tenant),
    ],
)
def test_a_write_into_another_tenant_is_refused(project, outsider, write):
    with in_tenant(outsider.tenant_id), pytest.raises(IsolationError):
        write(project)


@postgres_only
@pytest.mark.parametrize("wrap", [transaction.atomic, nobody])
@pytest.mark.django_db(transaction=True)
def test_row_security_holds_hand_written_sql_to_the_identity(project, outsider, wrap):
    with wrap():
        with in_tenant(project.tenant_id):
            assert raw_names() == ["Router"]
        with in_tenant(outsider.tenant_id):
            assert raw_names() == []
        with nobody():
            assert raw_names() == []


@postgres_only
def test_row_security_refuses_a_hand_written_move(project, outsider):
    with pytest.raises(ProgrammingError, match="row-level security"), connection.cursor() as cursor:
        cursor.execute("UPDATE core_project SET tenant_id = %s", [outsider.tenant_id])
