"""osv-scanner's JSON, which holds whole OSV records."""

from collections.abc import Iterator

from msgspec import Struct

from scans.matching.ecosystems import ECOSYSTEMS, package_key
from scans.matching.matches import Candidate, Match, matches_of
from scans.matching.records import Affected, Published, entry_of, rating
from scans.readers.contents import Document, Result
from scans.readers.limits import capped
from scans.readers.reports.results import package, result, scored
from scans.readers.syntax import from_json
from scans.severity import worst


class Source(Struct):
    path: str = ""


class Package(Struct):
    name: str = ""
    version: str = ""
    ecosystem: str = ""
    commit: str = ""


class Group(Struct):
    ids: list[str] | None = None
    max_severity: str | None = None


class Scanned(Struct):
    package: Package
    vulnerabilities: list[Published] | None = None
    groups: list[Group] | None = None


class Place(Struct):
    source: Source | None = None
    packages: list[Scanned] | None = None


class Report(Struct):
    results: list[Place] | None


def read(data: bytes) -> Document:
    results = capped(
        found
        for place in from_json(data, Report).results or ()
        for scanned in place.packages or ()
        for found in _results(scanned, place.source.path if place.source else "")
    )
    return Document("", "osv-scanner", results=results, entries=len(results), tool="osv-scanner")


def _results(scanned: Scanned, file: str) -> Iterator[Result]:
    about = scanned.package
    ecosystem = about.ecosystem.partition(":")[0]
    name = package_key(ecosystem, about.name)
    component = package(None, ecosystem, about.name or file, about.version or about.commit)
    scores = {id: group.max_severity for group in scanned.groups or () for id in group.ids or ()}
    for record in scanned.vulnerabilities or ():
        own = [
            a for a in record.affected or () if a.package and package_key(ecosystem, a.package.name) == name
        ]
        ratings = [
            "critical" if record.id.startswith("MAL-") else rating(record.severity, record.database_specific),
            *(rating(each.severity, each.database_specific, each.ecosystem_specific) for each in own),
            scored(scores.get(record.id)),
        ]
        yield result(
            [record.id, *(record.aliases or ())],
            worst(ratings),
            component,
            summary=record.summary or record.details,
            fixed_version=_first_fix(ecosystem, about.version, own),
            file=file,
        )


def _first_fix(ecosystem: str, version: str, affected: list[Affected]) -> str:
    if ecosystem in ECOSYSTEMS.values():
        candidate = Candidate(
            ecosystem, Match(""), [entry_of(each, ecosystem, "unknown") for each in affected]
        )
        return next((match.fixed_version for match in matches_of(ecosystem, version, [candidate]) or ()), "")
    # With no order for this ecosystem's versions, name every fix.
    ranges = (range_ for each in affected for range_ in each.ranges or () if range_.type != "GIT")
    return ", ".join(
        dict.fromkeys(e["fixed"] for range_ in ranges for e in range_.events or () if "fixed" in e)
    )
