import pytest


@pytest.fixture
def operator(site, admin):
    admin.user.is_superuser = True
    admin.user.save()


def test_every_menu_page_and_the_api_reference_open_cleanly(operator, visitor):
    visitor.sign_in("admin")
    links = visitor.page.locator("#page > :not(#main) a[href^='/']")
    paths = set(links.evaluate_all("links => links.map(link => link.pathname)"))
    assert {"/admin/recurrence/job/", "/admin/core/apikey/", "/api/v1/docs/"} <= paths
    for path in sorted(paths):
        assert visitor.page.goto(path).status == 200, path
    visitor.page.goto("/api/v1/docs/")
    visitor.page.locator("[data-path='/api/v1/audits/']").first.wait_for()
