import pytest

from support_end.models import System, Version
from tests.clients import api_as, browser_as
from tests.factories import TargetFactory
from tests.scans.builders import sbom, scan
from tests.scans.surfaces.documents import FIXED, OLD

BOTH = [("firmware", ["1.0.0"]), ("patched", ["3.0.0"])]


def ask(member, text):
    return api_as(member).get("/api/v1/search/", {"q": text}).json()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" cve-2026-1000", BOTH[:1]),
        ("GHSA-AAAA-BBBB-CCCC", BOTH[:1]),
        ("CVE-2026-100", []),
        ("Left-Pad", BOTH),
        ("pkg:npm/left-pad", BOTH),
        (FIXED, BOTH[1:]),
        ("left-pad@3.0.0", BOTH[1:]),
        ("pkg:pypi/left-pad", []),
    ],
)
def test_a_search_finds_the_targets_that_one_may_see(target, finding, engineer, text, expected):
    scan(TargetFactory(project=target.project, key="patched"), sbom(FIXED))
    scan(TargetFactory(), sbom(OLD))
    assert [(row["target_key"], row["versions"]) for row in ask(engineer, text)["results"]] == expected


def test_the_answer_names_the_system_versions_and_admits_blind_spots(target, finding, engineer, outsider):
    Version.objects.create(system=System.objects.create(name="Gateway"), version="2.1").targets.add(target)
    TargetFactory(project=target.project)
    answer = ask(engineer, "CVE-2026-1000")
    assert (answer["results"][0]["ships_in"], answer["blind_spots"]) == (["Gateway 2.1"], 1)
    page = browser_as(engineer).get("/admin/scans/finding/search/?q=left-pad").content
    assert b"Gateway 2.1" in page
    assert b"1 target has not been fully checked" in page
    assert ask(outsider, "left-pad") == {"results": [], "truncated": False, "blind_spots": 0}
