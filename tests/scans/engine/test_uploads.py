import hashlib

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.work import leases
from scans.engine.components import components_of, holdings_of
from scans.models import Inventory, Run, StoredComponent
from scans.readers import limits
from scans.running import work_on
from tests.factories import TargetFactory
from tests.git_server import git_server  # noqa: F401
from tests.scans.builders import run_all, sbom, scan, upload
from tests.scans.engine.steps import NEW, OLD, OTHER, rescan, states


def test_an_upload_is_kept_byte_for_byte(target):
    data = b"\xef\xbb\xbf" + sbom(OLD) + b"\r\n"
    kept = upload(target, data, "..\\build/my\0bom.json").upload
    with kept.file.open("rb") as stream:
        assert stream.read() == data
    assert (kept.name, kept.size, kept.sha256) == ("my_bom.json", len(data), hashlib.sha256(data).hexdigest())


def test_an_upload_past_the_limit_is_refused(target, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", limits.MB)
    with pytest.raises(ValidationError, match=r"file.*limit of 1 MB"):
        upload(target, bytes(limits.MB + 1))
    assert not target.uploads.exists()


def test_an_unreadable_upload_is_named_and_the_last_readable_one_stays_the_source(target):
    good = scan(target, sbom(OLD))
    bad = scan(target, sbom(NEW)[:-5], "cut.json")
    assert (bad.status, bad.error[:10]) == ("failed", "cut.json: ")
    again = rescan(target)
    assert (again.status, again.upload, again.previous, states(target)) == (
        "done",
        good.upload,
        good,
        ["open"],
    )


def test_the_same_upload_twice_is_one_run_unless_another_came_between(target):
    assert upload(target, sbom(OLD)) == upload(target, sbom(OLD))
    upload(target, sbom(NEW))
    scan(target, sbom(OLD))
    assert (target.runs.count(), states(target)) == (3, ["open"])


def test_an_overtaken_run_changes_nothing_and_its_upload_is_kept(target, completed):
    first, second = upload(target, sbom(OLD)), upload(target, sbom(NEW))
    for run in (second, first):
        work_on(leases.claim(Run.objects.filter(pk=run.pk))[0])
    target.refresh_from_db()
    first.refresh_from_db()
    assert (first.status, first.overtaken, states(target)) == ("done", True, [])
    assert (target.upload, target.last_run, target.uploads.count()) == (second.upload, second, 2)
    assert completed == [(second.pk, "done")]


def test_a_rescan_uses_the_latest_source_when_it_starts(target):
    scan(target, sbom(OLD))
    waiting = Run.objects.create(target=target, trigger="job", tool="builtin")
    latest = upload(target, sbom(NEW))
    run_all()
    waiting.refresh_from_db()
    assert (waiting.upload, waiting.high_count) == (latest.upload, 0)


def test_rescanning_an_unchanged_target_reads_no_file_and_rewrites_nothing(target):
    first = scan(target, sbom(OLD, OTHER))
    first.upload.file.storage.delete(first.upload.file.name)
    with CaptureQueriesContext(connection) as queries:
        run = rescan(target)
    assert (run.status, run.high_count, run.inventory_id) == ("done", 1, first.inventory_id)
    writes = [query["sql"] for query in queries if "INSERT INTO" in query["sql"] or "UPDATE " in query["sql"]]
    assert not [sql for sql in writes if "scans_finding" in sql or "scans_holding" in sql]


def test_each_run_keeps_its_components_and_an_unchanged_list_is_stored_once(target):
    first = scan(target, sbom(OLD, OTHER), "bom-1.json")
    scan(target, sbom(NEW))
    scan(target, sbom(OLD, OTHER), "bom-3.json")
    assert [component.purl for component in components_of(first)] == [OLD, OTHER]
    assert Inventory.objects.count() == 2


def test_a_component_is_stored_once_and_leads_to_the_targets_that_hold_it_now(target):
    other = TargetFactory(project=target.project)
    scan(target, sbom(OLD))
    scan(other, sbom(OLD))
    scan(other, sbom(NEW))
    assert StoredComponent.objects.count() == 2
    assert {held.target for held in holdings_of("Flask")} == {target, other}
    assert holdings_of("flask", "1.0").get().target == holdings_of(OLD).get().target == target


def test_an_unchanged_commit_is_not_fetched_again(target, git_server):  # noqa: F811
    commit = git_server.commit({"requirements.txt": "flask==1.0\n"})
    target.git_url = git_server.url
    target.save()
    first = rescan(target)
    fetching = len(git_server.requests)
    again = rescan(target)
    assert (first.commit, again.commit, again.high_count) == (commit, commit, 1)
    assert len(git_server.requests) - fetching < fetching / 2
    git_server.commit({"requirements.txt": "flask==2.0\n"})
    rescan(target)
    assert states(target) == ["fixed"]
