import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scans.matching.matches import Candidate, Match, matches_of, smallest_clear
from scans.matching.records import read_record

CRITICAL = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"


def events(text, kind="ECOSYSTEM"):
    return {"type": kind, "events": [dict([event.split("=")]) for event in text.split()]}


def entry(*ranges, ecosystem="PyPI", **extra):
    return {"package": {"ecosystem": ecosystem, "name": "widget"}, "ranges": list(ranges), **extra}


def candidate(*entries, ecosystem="PyPI", **extra):
    record = read_record(json.dumps({"id": "TEST-1", "affected": entries, **extra}).encode(), ecosystem)
    return Candidate(ecosystem, Match(record.id), record.packages[f"{ecosystem}/widget"])


def verdict(version, *entries, ecosystem="PyPI", **extra):
    found = matches_of(ecosystem, version, [candidate(*entries, ecosystem=ecosystem, **extra)])
    return found[0] if found else found


@pytest.mark.parametrize(
    ("text", "version", "expected"),
    [
        ("introduced=1.0 fixed=1.4.2", "1.0", (">=1.0, <1.4.2", "1.4.2")),
        ("introduced=1.0 fixed=1.4.2", "1.4.2", []),
        ("introduced=1.0 fixed=1.4.2", "1.0rc1", []),
        ("introduced=0 fixed=1", "0.dev1", ("<1", "1")),
        ("introduced=0", "99", ("*", "")),
        ("introduced=1 last_affected=2", "2.0", (">=1, <=2", "")),
        ("introduced=1 last_affected=2", "2.0.1", []),
        ("introduced=0 last_affected=2.6.0-NA", "2.6", ("<=2.6.0", "")),
        ("last_affected=2 introduced=2", "2", (">=2, <=2", "")),
        ("fixed=4 introduced=3 fixed=2 introduced=1", "3.5", (">=3, <4", "4")),
        ("fixed=4 introduced=3 fixed=2 introduced=1", "2.5", []),
        ("introduced=2 fixed=3 introduced=1 fixed=2", "1.5", (">=1, <2", "3")),
        ("introduced=2 fixed=2", "2", []),
        ("introduced=1 limit=3", "2", (">=1, <3", "")),
        ("introduced=1 limit=3", "3", []),
        ("introduced=1 limit=3 limit=*", "4", (">=1", "")),
        ("introduced=1 fixed=4f2a9c1", "4", (">=1", "")),
    ],
)
def test_a_range_gives_the_span_that_matched_and_its_first_fix(text, version, expected):
    found = verdict(version, entry(events(text)))
    assert (found and (found.range, found.fixed_version)) == expected


@given(st.lists(st.integers(1, 20), unique=True, min_size=1), st.integers(0, 21), st.randoms())
def test_the_order_of_events_does_not_matter(bounds, version, random):
    texts = [f"{'fixed' if place % 2 else 'introduced'}={at}" for place, at in enumerate(sorted(bounds))]
    random.shuffle(texts)
    affected = sum(at <= version for at in bounds) % 2 == 1
    assert bool(verdict(str(version), entry(events(" ".join(texts))))) == affected


def test_a_git_range_is_passed_over():
    affected = entry(events("introduced=0 fixed=4f2a9c1", "GIT"), events("introduced=2 fixed=3"))
    assert verdict("2.5", affected).range == ">=2, <3"
    assert verdict("4", affected) == []


def test_a_listed_version_matches_in_any_spelling():
    assert verdict("1.0.0", entry(events("introduced=2 fixed=3"), versions=["1.0", "2.1"])).range == "=1.0.0"


@pytest.mark.parametrize("spelling", ["Packagist:https://packages.example/8", "packagist "])
def test_an_ecosystem_may_carry_a_suffix_or_be_typed_loosely(spelling):
    affected = entry(events("introduced=0"), ecosystem=spelling)
    assert verdict("1.0.0", affected, ecosystem="Packagist").id == "TEST-1"


def test_a_withdrawn_record_matches_nothing():
    assert verdict("1", entry(events("introduced=0")), withdrawn="2026-03-01T00:00:00Z") == []


@pytest.mark.parametrize(
    ("top", "own", "expected"),
    [
        ({}, {}, "unknown"),
        ({"severity": None, "aliases": None}, {"database_specific": {"severity": None}}, "unknown"),
        ({"id": "MAL-2026-1"}, {}, "critical"),
        ({"database_specific": {"severity": "MODERATE"}}, {}, "medium"),
        ({"database_specific": {"severity": "LOW"}, "severity": [{"score": CRITICAL}]}, {}, "critical"),
        ({}, {"severity": [{"type": "CVSS_V3", "score": CRITICAL}]}, "critical"),
        ({"severity": [{"score": "CVSS:3.1/broken"}]}, {}, "unknown"),
    ],
)
def test_severity_is_the_highest_that_the_record_gives(top, own, expected):
    assert verdict("1", entry(events("introduced=0"), **own), **top).severity == expected


def test_an_informational_record_is_a_notice():
    assert verdict("1", entry(events("introduced=0"), database_specific={"informational": "unsound"})).notice
    assert not verdict("1", entry(events("introduced=0"), database_specific={"informational": None})).notice


@pytest.mark.parametrize("version", ["trunk", "4f2a9c1", "2.5.0ubuntu1"])
def test_a_version_that_cannot_be_placed_is_never_clean(version):
    assert verdict(version, entry(events("introduced=2 fixed=3"))) is None


def test_a_version_that_cannot_be_placed_still_matches_what_is_certain():
    assert verdict("trunk", entry(events("introduced=0"))).range == "*"
    assert verdict("trunk", entry(versions=["trunk"])).range == "=trunk"


def test_the_smallest_upgrade_steps_over_other_advisories_at_the_threshold():
    candidates = [
        candidate(entry(events(text)), database_specific={"severity": severity})
        for text, severity in [
            ("introduced=0 fixed=2", "HIGH"),
            ("introduced=1.5 fixed=3", "CRITICAL"),
            ("introduced=3", "LOW"),
        ]
    ]
    assert smallest_clear("PyPI", "1", candidates, "high") == "3"
    assert smallest_clear("PyPI", "1", candidates, "low") is None
