from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from scans.feeds import downloading, lookup, syncing
from scans.models.feeds import Feed
from tests.advisories import advisory
from tests.scans.feeds.files import ids, write, zipped

HOUR = timedelta(hours=1)


@pytest.fixture
def sync(time_machine):
    """Let some time pass, then tick and work."""
    time_machine.move_to(datetime(2027, 3, 1, tzinfo=UTC), tick=False)

    def run(after=HOUR):
        time_machine.shift(after)
        syncing.queue_due()
        while syncing.sync_next():
            pass

    return run


@pytest.fixture
def synced(sync, publisher):
    publisher.publish(advisory("A-1", "widget"), timezone.now() - HOUR)
    syncing.want(["PyPI"])
    sync()
    sync()
    publisher.asked.clear()
    return publisher


def test_a_new_ecosystem_is_synced_at_once_and_no_other(publisher, django_assert_num_queries):
    publisher.publish(advisory("A-1", "widget"), timezone.now())
    syncing.want(["PyPI", "Debian"])
    assert [syncing.sync_next() for _ in range(3)] == [True, True, False]
    assert (ids(), lookup.exploited(["CVE-2026-0001"])) == (["A-1"], {"CVE-2026-0001"})
    with django_assert_num_queries(1):
        syncing.want(["PyPI"])


def test_each_hour_only_changed_records_are_fetched(synced, sync):
    synced.publish(advisory("A-2", "widget"), timezone.now())
    sync(HOUR / 2)
    assert synced.asked == []
    sync(HOUR / 2)
    assert sorted(synced.asked) == ["/PyPI/A-2.json", "/PyPI/modified_id.csv", "/kev.json"]
    assert ids() == ["A-1", "A-2"]


def test_a_record_that_is_published_late_is_caught_by_the_overlap(synced, sync):
    synced.publish(advisory("A-2", "widget"), Feed.objects.get(name="PyPI").cursor - HOUR)
    sync()
    assert ids() == ["A-1", "A-2"]


def test_dates_in_the_future_or_in_year_one_hide_no_later_change(synced, sync):
    synced.publish(advisory("A-8", "other"), datetime(1, 1, 1, tzinfo=UTC))
    synced.publish(advisory("A-9", "other"), datetime(9999, 1, 1, tzinfo=UTC))
    sync()
    synced.publish(advisory("A-2", "widget"), timezone.now())
    sync()
    assert ids() == ["A-1", "A-2"]


def test_the_daily_zip_drops_what_the_publisher_deleted(synced, sync):
    del synced.records["A-1"]
    synced.publish(advisory("A-2", "widget"), timezone.now())
    sync()
    assert ids() == ["A-1", "A-2"]
    sync(24 * HOUR)
    assert ids() == ["A-2"]


def test_many_changes_are_taken_from_the_zip_once(synced, sync, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_SINGLE_RECORDS", 1)
    for id in ("A-2", "A-3"):
        synced.publish(advisory(id, "widget"), timezone.now())
    sync()
    sync()
    assert ids() == ["A-1", "A-2", "A-3"]
    assert [path for path in synced.asked if "/A-" in path or "zip" in path] == ["/PyPI/all.zip"]


@pytest.mark.parametrize("absent", ["modified_id.csv", "A-2.json"])
def test_a_mirror_needs_only_the_zips(synced, sync, absent):
    synced.publish(advisory("A-2", "widget"), timezone.now())
    del synced.files[f"/PyPI/{absent}"]
    sync()
    assert ids() == ["A-1", "A-2"]


@pytest.mark.parametrize("file", ["all.zip", "modified_id.csv", "A-3.json"])
@pytest.mark.parametrize(("reply", "cause"), [(None, "download failed"), (429, "429"), (b"", "was empty")])
def test_a_broken_download_changes_nothing_and_is_tried_again(synced, sync, file, reply, cause):
    for id in ("A-2", "A-3"):
        synced.publish(advisory(id, "widget"), timezone.now())
    path, whole, before = f"/PyPI/{file}", dict(synced.files), lookup.current_load()
    if reply is None:
        synced.cut.add(path)
    else:
        synced.files[path] = reply
    sync(24 * HOUR if file == "all.zip" else HOUR)
    assert (lookup.current_load(), ids()) == (before, ["A-1"])
    with pytest.raises(CommandError, match=f"{file}: .*{cause}"):
        call_command("sync_feeds")

    synced.files, synced.cut = whole, set()
    sync(syncing.FIRST_RETRY)
    assert ids() == ["A-1", "A-2", "A-3"]
    assert Feed.objects.get(name="PyPI").failure is None


def test_an_unreadable_record_is_fetched_again(synced, sync):
    for id in ("A-2", "A-3"):
        synced.publish(advisory(id, "widget"), timezone.now())
    whole = dict(synced.files)
    synced.files["/PyPI/A-2.json"] = b"{"
    sync()
    assert ids() == ["A-1", "A-3"]
    synced.files = whole
    sync()
    assert ids() == ["A-1", "A-2", "A-3"]


def test_a_mirrors_password_stays_out_of_errors(publisher, settings):
    settings.OSV_URL = settings.OSV_URL.replace("//", "//reader:secret@")
    (problem,) = syncing.sync("npm").problems
    assert problem.say() == f"http://127.0.0.1:{publisher.server_port}/npm/all.zip: The server answered 404."


def test_a_feed_is_stale_after_hours_of_failure(synced, sync):
    synced.files["/PyPI/modified_id.csv"] = 503
    sync()
    assert syncing.stale_feeds() == []
    sync(6 * HOUR)
    assert [feed.name for feed in syncing.stale_feeds()] == ["PyPI"]


def test_with_syncing_off_nothing_is_downloaded(publisher, sync, settings):
    settings.FEED_SYNC = False
    syncing.want(["PyPI"])
    sync()
    assert publisher.asked == []


def test_a_site_with_no_internet_syncs_from_its_folder(publisher, sync, settings, tmp_path):
    settings.FEED_DIR = str(write(tmp_path, zipped(advisory("A-1", "widget"))))
    syncing.want(["PyPI"])
    sync()
    assert (ids(), publisher.asked) == (["A-1"], [])
