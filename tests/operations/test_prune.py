from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management.base import CommandError
from django.utils import timezone

from scans.engine.components import components_of
from scans.models.runs import Run
from scans.queueing import queue_run
from tests.advisories import advisory, load
from tests.clients import api_as, browser_as
from tests.factories import TargetFactory
from tests.operations.conftest import output_of, stored
from tests.operations.furniture import every_row, furnish
from tests.scans.builders import archive, run_all, sbom, scan


@pytest.fixture
def target(project):
    load(advisory("GHSA-1", "flask"))
    return TargetFactory(project=project)


@pytest.fixture
def prune_later(time_machine):
    def prune(*flags, days=91):
        time_machine.move_to(timezone.now() + timedelta(days=days))
        return output_of("prune", *flags)

    return prune


def source(version):
    return archive({"requirements.txt": f"flask=={version}"})


def what_is_left(target):
    """Per run: whether its file is still stored, and whether its components are."""
    runs = Run.objects.filter(target=target).order_by("pk")
    files = [run.upload.file.name for run in runs]
    return [
        (bool(name) and default_storage.exists(name), bool(components_of(run)))
        for name, run in zip(files, runs, strict=True)
    ]


def test_of_an_old_source_either_the_file_or_its_components_stay(target, admin, uploads, prune_later):
    dropped = scan(target, source(1), "source.zip")
    scan(target, sbom("pkg:pypi/flask@2"))
    scan(target, archive({"bom.json": sbom("pkg:pypi/flask@3")}), "sboms.zip")
    scan(target, source(4), "source.zip")
    assert "nothing to delete" in prune_later("--yes", days=89)
    before = every_row(), stored(uploads)
    assert "1  source archives" in prune_later()
    assert (every_row(), stored(uploads)) == before
    prune_later("--yes")
    assert what_is_left(target) == [(False, True), (True, False), (True, False), (True, True)]
    assert len(stored(uploads)) == 3
    assert api_as(admin).get(f"/api/v1/runs/{dropped.uid}/upload/").status_code in (400, 404)


def test_a_file_shared_with_the_present_source_stays(target, prune_later):
    same = source(1)
    scan(target, same, "monday.zip")
    scan(target, same, "tuesday.zip")
    prune_later("--yes")
    run = queue_run(target, trigger="manual")
    run_all()
    assert (Run.objects.get(pk=run.pk).status, what_is_left(target)[-1]) == ("done", (True, True))


def test_only_old_orphans_and_expired_sessions_go(tenant, uploads, prune_later):
    browser_as(furnish("zebra"))
    rows, files = every_row(), stored(uploads)
    default_storage.save(f"evidence/{tenant.pk}/left-by-a-crash", ContentFile(b"x"))
    default_storage.save("not-ours.txt", ContentFile(b"x"))
    assert "nothing to delete" in prune_later("--yes", days=1)
    prune_later("--yes")
    assert stored(uploads) == files | {"not-ours.txt": b"x"}
    assert every_row() == {key: row for key, row in rows.items() if key[0] is not Session}


def test_with_nothing_visible_pruning_is_an_error(tenant):
    with pytest.raises(CommandError, match="No project is visible"):
        output_of("prune", "--yes")


def test_the_files_of_a_tenant_that_cannot_be_seen_stop_the_pruning(project, uploads, prune_later):
    default_storage.save("scans/999/target/sha", ContentFile(b"x"))
    with pytest.raises(CommandError, match="scans/999"):
        prune_later("--yes")
    assert stored(uploads)
