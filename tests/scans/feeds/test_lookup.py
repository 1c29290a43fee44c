import pytest
from django.db import transaction

from scans.feeds import lookup
from scans.feeds.snapshot import Memo
from scans.feeds.sources import KEV_FILE
from scans.readers.contents import Component
from tests.advisories import advisory, catalogue, load, load_files, load_kev
from tests.scans.feeds.files import answer, component, ids

pytestmark = pytest.mark.django_db
WITHDRAWN = "2026-03-01T00:00:00Z"


def test_a_match_says_what_was_found_and_what_fixes_it():
    load(advisory("A-1", "widget", introduced="0.5", fixed="2", aliases=["CVE-2026-0001"], upstream=["U-1"]))
    (match,) = answer()
    assert (match.id, match.aliases, match.upstream) == ("A-1", ("CVE-2026-0001",), ("U-1",))
    assert (match.severity, match.range, match.fixed_version) == ("high", ">=0.5, <2", "2")
    assert answer(version="2") == answer("other") == []
    assert lookup.smallest_clear_version(component(), "high") == "2"


@pytest.mark.parametrize(("listed", "used"), [("oslo.utils", "oslo-utils"), ("oslo-utils", "Oslo.Utils")])
def test_pypi_names_match_in_either_spelling(listed, used):
    load(advisory("A-1", listed))
    assert ids(used) == ["A-1"]


@pytest.mark.parametrize(
    ("unchecked", "reason"),
    [
        (Component("", "widget", "1", ""), "no purl"),
        (component(version=""), "no version"),
        (component("other", "latest"), "cannot be compared"),
        (component(version="1:2.0-3", type="deb"), "does not match deb"),
        (component(type="npm"), "No advisories are loaded for npm"),
        (component(type="maven"), "Maven group"),
    ],
)
def test_what_cannot_be_checked_says_why(unchecked, reason):
    load(advisory("A-1", "widget"))
    assert reason in lookup.match([unchecked])[unchecked].say()


def test_an_unrated_record_is_rated_by_its_alias_until_that_is_withdrawn():
    load(advisory("GO-1", "example.com/tool", ecosystem="Go", severity=None, aliases=["CVE-2026-0001"]))
    rater = advisory("GHSA-1", "widget", severity="CRITICAL", aliases=["CVE-2026-0001"])
    for record, expected in [(rater, "critical"), (rater | {"withdrawn": WITHDRAWN}, "unknown")]:
        before = lookup.current_load()
        load(record)
        assert answer("example.com/tool", "v1.0.0", "golang")[0].severity == expected
        assert "Go/example.com/tool" in lookup.touched_since(before).packages


def test_related_and_upstream_records_give_no_rating():
    load(
        advisory("A-1", "widget", severity=None, related=["A-2"], upstream=["A-2"]), advisory("A-2", "other")
    )
    assert answer()[0].severity == "unknown"


def test_a_changed_advisory_touches_its_old_and_new_packages_only():
    load(advisory("A-1", "old"), advisory("A-2", "other"))
    assert lookup.touched_since(0).ecosystems == {"PyPI"}
    load(advisory("A-1", "New"), advisory("A-2", "other"))
    assert lookup.touched_since(1) == lookup.Touched({"PyPI/old", "PyPI/new"}, set(), set())
    assert lookup.touched_since(2) == lookup.Touched(set(), set(), set())


def test_only_new_kev_entries_are_touched():
    load_kev("CVE-2026-0001")
    load_kev("CVE-2026-0002")
    assert lookup.touched_since(1) == lookup.Touched(set(), set(), {"CVE-2026-0002"})
    assert lookup.exploited(["CVE-2026-0001", "CVE-2026-0003", "GHSA-1"]) == {"CVE-2026-0001"}
    assert lookup.loaded_ecosystems() == {}


def test_an_entry_that_leaves_kev_is_touched_and_no_longer_exploited():
    load_kev("CVE-2026-0001", "CVE-2026-0002")
    load_files({KEV_FILE: catalogue("CVE-2026-0002")})
    assert lookup.touched_since(1).exploited == {"CVE-2026-0001"}
    assert lookup.exploited(["CVE-2026-0001", "CVE-2026-0002"]) == {"CVE-2026-0002"}


def test_an_id_in_any_case_finds_its_aliases():
    load(advisory("GHSA-abcd", "widget", aliases=["CVE-2026-0001"]))
    for typed in ("cve-2026-0001", "GHSA-ABCD"):
        assert lookup.records_named(typed) == {"GHSA-abcd", "CVE-2026-0001"}


def test_matching_takes_a_few_queries_and_then_one(django_assert_max_num_queries):
    load(*(advisory(f"A-{n}", f"p{n}") for n in range(30)))
    components = [component(f"p{n}") for n in range(500)]
    for queries in (4, 1):
        with django_assert_max_num_queries(queries):
            assert sum(map(len, lookup.match(components).values())) == 30


def test_a_load_number_given_out_again_does_not_revive_the_cache():
    with transaction.atomic():
        load(advisory("A-1", "widget"))
        assert ids() == ["A-1"]
        transaction.set_rollback(True)
    load(advisory("A-2", "widget"))
    assert (lookup.current_load(), ids()) == (1, ["A-2"])


def test_the_cache_is_bounded():
    memo = Memo(10)
    for start in range(0, 40, 4):
        memo.keep(dict.fromkeys(range(start, start + 4)))
    assert 39 in memo.known
    assert len(memo.known) <= 10
