import re

from tests.advisories import advisory, load, load_kev
from tests.clients import browser_as
from tests.factories import TargetFactory
from tests.recurrence.builders import make_job
from tests.scans.builders import sbom, scan


def tiles(member):
    return {str(tile.label): tile for tile in browser_as(member).get("/admin/").context["tiles"]}


def test_an_empty_installation_shows_the_first_steps_and_the_missing_mail_server(admin):
    page = browser_as(admin).get("/admin/").text
    assert "First steps" in page
    assert "No mail server is configured" in page


def test_every_number_is_the_length_of_the_list_that_it_links_to(project, admin, engineer):
    load(advisory("GHSA-a", "flask", aliases=["CVE-2027-1000"]), advisory("GHSA-b", "flask"))
    load_kev("CVE-2027-1000")
    for target in (TargetFactory(project=project), TargetFactory()):
        scan(target, sbom("pkg:pypi/flask@1.0"))
    make_job(project, engineer)
    for member, high in ((admin, "4"), (engineer, "2")):
        found = tiles(member)
        assert found["High or critical findings"].number == high
        for tile in found.values():
            assert browser_as(member).get(tile.url).context["cl"].result_count == int(tile.number)


def test_every_menu_entry_opens_for_each_role(admin, auditor, engineer):
    admin.user.is_superuser = True
    admin.user.save()
    for member in (admin, auditor, engineer):
        browser = browser_as(member)
        links = set(re.findall(r'<a href="(/(?:admin|accounts|api)/[^"]*)"', browser.get("/admin/").text))
        assert len(links) > 15
        assert {link for link in links if browser.get(link, follow=True).status_code != 200} == set()
