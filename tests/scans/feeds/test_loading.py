import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from scans.feeds import lookup, storing
from scans.feeds.loading import load_folder
from scans.feeds.sources import KEV_FILE
from scans.matching.records import read_record
from scans.models.feeds import Advisory, Feed
from tests.advisories import advisory, catalogue, load, load_kev
from tests.scans.feeds.files import ids, write, zipped

pytestmark = pytest.mark.django_db
FIRST, SECOND = advisory("A-1", "widget"), advisory("A-2", "widget")


def test_the_same_data_makes_no_new_load(tmp_path):
    write(tmp_path, json.dumps(catalogue("CVE-2026-0001")).encode(), KEV_FILE)
    for record in (FIRST, FIRST, FIRST | {"modified": "2026-05-01T00:00:00Z", "details": "Reworded"}):
        load_folder(write(tmp_path, zipped(record)))
        assert lookup.current_load() == 2


def test_a_record_that_leaves_the_zip_is_dropped(tmp_path):
    load_folder(write(tmp_path, zipped(FIRST, SECOND)))
    load_folder(write(tmp_path, zipped(SECOND)))
    assert ids() == ["A-2"]
    assert lookup.touched_since(1).packages == {"PyPI/widget"}


def test_a_known_zip_is_read_again_once_the_advisories_differ_from_it(tmp_path):
    load_folder(write(tmp_path, zipped(FIRST)))
    load(SECOND)
    assert ids() == ["A-1", "A-2"]
    load_folder(tmp_path)
    assert ids() == ["A-1"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_loose_record_takes_the_place_of_the_one_in_the_zip(tmp_path, encoding):
    write(tmp_path, json.dumps(advisory("A-1", "other")).encode(encoding), "osv/PyPI/A-1.json")
    write(tmp_path, b"\0\5", "osv/PyPI/._A-1.json")
    call_command("sync_feeds", "--from", write(tmp_path, zipped(FIRST, SECOND)))
    assert (ids(), ids("other")) == (["A-2"], ["A-1"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a zip"),
        (zipped(SECOND)[:-30], "not a zip"),
        (zipped(SECOND, advisory("A-3", "gadget")).replace(b"gadget", b"gidget"), "Bad CRC"),
        (zipped(), "no advisory for PyPI"),
        (zipped(advisory("A-2", "widget", ecosystem="npm")), "no advisory for PyPI"),
        (zipped(other="[]"), "Expected `object`"),
    ],
    ids=["empty", "cut", "damaged", "no records", "another ecosystem", "not OSV"],
)
def test_a_broken_zip_changes_nothing_and_stops_no_other_feed(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(storing, "STAGED_AT_ONCE", 1)
    load(FIRST)
    write(tmp_path, json.dumps(catalogue("CVE-2026-0001")).encode(), KEV_FILE)
    with pytest.raises(CommandError, match=f"all.zip.*{cause}"):
        call_command("sync_feeds", "--from", write(tmp_path, content))
    assert (ids(), Advisory.objects.count()) == (["A-1"], 1)
    assert lookup.touched_since(1) == lookup.Touched(set(), set(), {"CVE-2026-0001"})


def test_an_unreadable_record_is_named_and_keeps_its_earlier_copy(tmp_path):
    load(FIRST)
    with pytest.raises(CommandError, match=r"A-1\.json: It cannot be read"):
        call_command("sync_feeds", "--from", write(tmp_path, zipped(SECOND, **{"A-1": "{"})))
    assert ids() == ["A-1", "A-2"]
    assert len(Feed.objects.get(name="PyPI").problems) == 1
    load_folder(write(tmp_path, zipped(FIRST, SECOND)))
    assert Feed.objects.get(name="PyPI").problems == []


@pytest.mark.parametrize(
    "content", [b"", b"<html>", b'{"vulnerabilities": []}', b'{"vulnerabilities": [{}]}']
)
def test_a_broken_catalogue_changes_nothing(tmp_path, content):
    load_kev("CVE-2026-0001")
    with pytest.raises(CommandError, match=KEV_FILE):
        call_command("sync_feeds", "--from", write(tmp_path, content, KEV_FILE))
    assert lookup.exploited(["CVE-2026-0001"]) == {"CVE-2026-0001"}


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such folder"), (".", "Expected osv/")])
def test_a_folder_with_no_feed_is_refused(tmp_path, name, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("sync_feeds", "--from", tmp_path / name)


def test_staged_records_are_unseen_until_their_load_has_its_number(monkeypatch):
    monkeypatch.setattr(storing, "STAGED_AT_ONCE", 1)
    load(advisory("A-0", "other"))

    def records():
        yield read_record(json.dumps(FIRST).encode(), "PyPI")
        assert (Advisory.objects.count(), lookup.current_load(), ids()) == (2, 1, [])

    storing.store_advisories("PyPI", records(), complete=False, spared=set())
    assert (lookup.current_load(), ids()) == (2, ["A-1"])


@pytest.mark.django_db(transaction=True)
def test_loads_at_once_get_their_own_numbers_and_leave_one_copy_of_a_record():
    def load_fix(fixed):
        try:
            load(advisory("A-1", "widget", fixed=fixed))
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(load_fix, "2345"))
    assert (lookup.current_load(), ids()) == (4, ["A-1"])
