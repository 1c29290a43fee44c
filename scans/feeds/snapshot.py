"""What this process has already read of the current load."""

from collections import defaultdict
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from scans.engine.bulk import among, execute
from scans.matching.ecosystems import package_of
from scans.matching.matches import Candidate, Match
from scans.matching.records import Entry
from scans.models.feeds import (
    AdvisoryName,
    AffectedPackage,
    FeedLoad,
    KevEntry,
    loaded_osv_feeds,
    packages_touched_since,
)
from scans.problems import Problem
from scans.readers.contents import Component
from scans.severity import worst

ENTRIES = msgspec.json.Decoder(list[Entry])
NEWEST_LOAD = (
    f"SELECT number, uid FROM {FeedLoad._meta.db_table} WHERE number > 0 ORDER BY number DESC LIMIT 1"
)
Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(Generic[Key, Value]):
    """A bounded cache. It only adds to a dict or swaps it, so threads can share it without a lock."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.known: dict[Key, Value] = {}

    def keep(self, values: dict[Key, Value]) -> None:
        if len(self.known) + len(values) > self.size:
            self.known = {}
        if len(values) <= self.size:
            self.known.update(values)


class Snapshot:
    def __init__(self, number: int, uid: Any) -> None:
        # A restored or rolled-back database gives a number out again, but not a uid.
        self.number, self.uid = number, uid
        self.packages: Memo[str, list[Candidate]] = Memo(30_000)
        self.answers: Memo[Component, list[Match] | Problem] = Memo(50_000)

    @cached_property
    def ecosystems(self) -> set[str]:
        return set(loaded_osv_feeds().values_list("name", flat=True))

    @cached_property
    def exploited(self) -> set[str]:
        return set(KevEntry.objects.filter(listed=True).values_list("cve", flat=True))

    def candidates(self, packages: set[str]) -> dict[str, list[Candidate]]:
        known = self.packages.known
        found = {package: known[package] for package in packages if package in known}
        if unknown := packages - found.keys():
            read = read_candidates(unknown)
            self.packages.keep(read)
            found |= read
        return found


class Latest:
    snapshot = Snapshot(0, None)


def current() -> Snapshot:
    """Every scan asks this several times, and building the query would cost more than running it."""
    (newest,) = execute(NEWEST_LOAD) or [(0, None)]
    known = Latest.snapshot
    if (known.number, known.uid) != newest:
        known = Latest.snapshot = successor(known, Snapshot(*newest))
    return known


def successor(old: Snapshot, new: Snapshot) -> Snapshot:
    """Keeps what the loads between them did not touch. A first load does not list its packages."""
    same_history = (
        old.number < new.number and FeedLoad.objects.filter(number=old.number, uid=old.uid).exists()
    )
    if same_history and not loaded_osv_feeds().filter(first_load__gt=old.number).exists():
        touched = packages_touched_since(old.number)
        packages, answers = old.packages.known.copy(), old.answers.known.copy()
        new.packages.keep({key: value for key, value in packages.items() if key not in touched})
        new.answers.keep({key: value for key, value in answers.items() if package_of(key) not in touched})
    return new


def read_candidates(packages: set[str]) -> dict[str, list[Candidate]]:
    affected = AffectedPackage.objects.filter(
        package__in=among(packages, "text"), advisory__load__number__isnull=False
    )
    columns = [f"advisory__{name}" for name in ("osv_id", "aliases", "upstream", "summary", "ecosystem")]
    rows = list(affected.values_list("package", "entries", *columns))
    ratings = ratings_around({row[0] for row in rows}) if rows else {}
    found: dict[str, list[Candidate]] = {package: [] for package in packages}
    for package, entries, id_, aliases, upstream, summary, ecosystem in sorted(rows, key=lambda row: row[2]):
        # Its own rating comes from the entry that matches, which may differ between packages.
        others = (
            rating for name in (id_, *aliases) for rater, rating in ratings.get(name, ()) if rater != id_
        )
        about = Match(id_, tuple(aliases), tuple(upstream), worst(others), summary)
        found[package].append(Candidate(ecosystem, about, ENTRIES.decode(entries)))
    return found


def ratings_around(packages: set[str]) -> dict[str, list[tuple[str, str]]]:
    """For each name in these packages' advisories, the id and severity of every rated record that has it."""
    names = AdvisoryName.objects.filter(
        advisory__affectedpackage__package__in=among(packages, "text")
    ).values("name")
    named = AdvisoryName.objects.filter(name__in=names, advisory__load__number__isnull=False)
    rated = named.exclude(advisory__severity="unknown")
    ratings = defaultdict(list)
    for name, id_, severity in rated.values_list("name", "advisory__osv_id", "advisory__severity"):
        ratings[name].append((id_, severity))
    return ratings
