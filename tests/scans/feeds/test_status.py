import pytest
from rest_framework.test import APIClient

from scans.feeds.loading import load_folder
from tests.advisories import advisory, load
from tests.clients import api_as, browser_as
from tests.scans.feeds.files import write


@pytest.fixture(autouse=True)
def feeds(db, tmp_path):
    load(advisory("A-1", "widget"))
    load_folder(write(tmp_path, b"broken", "osv/npm/all.zip"))


def test_any_member_can_list_the_feeds(engineer):
    feeds = {feed["name"]: feed for feed in api_as(engineer).get("/api/v1/feeds/").json()["results"]}
    assert (feeds["PyPI"]["loaded"], feeds["PyPI"]["stale"], feeds["PyPI"]["problems"]) == (True, False, [])
    assert not feeds["npm"]["loaded"]
    assert "not a zip" in feeds["npm"]["problems"][0]


def test_a_stranger_cannot():
    assert APIClient().get("/api/v1/feeds/").status_code in (401, 403)


def test_the_page_shows_why_a_feed_failed_and_offers_no_change(admin):
    browser = browser_as(admin)
    assert "not a zip" in browser.get("/admin/scans/feed/").text
    assert browser.get("/admin/scans/feed/add/").status_code == 404
