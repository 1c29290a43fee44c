import pytest
from django.core.management.base import CommandError

from alerts.models.ledger import Notification
from core.models import Project
from core.tenancy.identity import in_tenant
from scans.models.components import StoredComponent
from tests.operations.conftest import output_of, stored
from tests.operations.furniture import every_row, furnish


def test_a_dry_run_counts_and_deletes_nothing(tenant, uploads):
    furnish("zebra")
    before = every_row(), stored(uploads)
    counts = dict(line.split(maxsplit=1)[::-1] for line in output_of("purge_projects", "zebra").splitlines())
    assert int(counts["notification records"]) == Notification.objects.exclude(project=None).count() > 0
    assert counts["files"] == "2"
    assert (every_row(), stored(uploads)) == before


@pytest.mark.django_db(transaction=True)  # foreign keys are checked at the commit
def test_a_purge_removes_all_of_one_project_and_nothing_else(tenant, outsider, uploads):
    with in_tenant(outsider.tenant_id):
        furnish("twin")
        Project.objects.update(key="zebra")
    furnish("kept")
    rows, files = every_row(), stored(uploads)
    furnish("zebra")
    output_of("purge_projects", "zebra", "--tenant", "acme", "--yes")
    left = every_row()
    assert rows.keys() <= left.keys()
    naming_it = [row for key, row in left.items() if key not in rows and "zebra" in str(row)]
    assert [row.get("kind") for row in naming_it] == ["batch_summary"]  # which belongs to no project
    assert stored(uploads) == files
    assert StoredComponent.objects.filter(name__contains="common-lib").exists()


def test_one_unknown_key_stops_the_whole_purge(project):
    with pytest.raises(CommandError, match="no project 'ruoter'"):
        output_of("purge_projects", "router", "ruoter", "--yes")
    assert Project.objects.exists()


def test_with_nothing_visible_a_purge_is_an_error(db):
    with pytest.raises(CommandError, match="no tenant"):
        output_of("purge_projects", "router", "--yes")
