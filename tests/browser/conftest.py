import shutil

import pytest
from django.utils import translation
from playwright.sync_api import sync_playwright

from tests.browser.visitor import PASSWORD, Visitor

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture
def language():
    return "en"


@pytest.fixture
def site(transactional_db, live_server, settings, tenant, language, admin, manager, engineer):
    """The address of a live server whose people can sign in."""
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    settings.SITE_URL = live_server.url
    tenant.language = language
    tenant.save()
    for member in (admin, manager, engineer):
        member.user.set_password(PASSWORD)
        member.user.save()
    return live_server.url


@pytest.fixture
def visitor(site, language):
    """Playwright's event loop keeps the ORM out of this thread: put this fixture last, and use `aside`."""
    with translation.override(language), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )
        page = browser.new_page(
            base_url=site, viewport={"width": 1400, "height": 1000}, reduced_motion="reduce"
        )
        visitor = Visitor(page, site)
        yield visitor
        browser.close()
    assert visitor.faults == []
