"""Grype's JSON."""

from msgspec import Struct

from scans.readers.contents import Document, Result
from scans.readers.limits import capped
from scans.readers.reports.results import package, result
from scans.readers.syntax import from_json
from scans.severity import from_label, worst


class Fix(Struct):
    versions: list[str] | None = None


class Vulnerability(Struct, rename="camel"):
    id: str
    severity: str | None = None
    description: str | None = None
    fix: Fix | None = None
    fixed_in_version: str | None = None  # before `fix`


class Location(Struct):
    path: str | None = None


class Artifact(Struct):
    name: str
    version: str | None = None
    type: str | None = None
    purl: str | None = None
    locations: list[Location | str] | None = None


class Match(Struct, rename="camel"):
    vulnerability: Vulnerability
    artifact: Artifact
    related_vulnerabilities: list[Vulnerability] | None = None


class Report(Struct):
    matches: list[Match] | None


def read(data: bytes) -> Document:
    results = capped(map(_result, from_json(data, Report).matches or ()))
    return Document("", "grype", results=results, entries=len(results), tool="grype")


def _result(match: Match) -> Result:
    own, artifact = match.vulnerability, match.artifact
    records = [own, *(match.related_vulnerabilities or ())]
    # A distribution rates its own build of a package; the related records rate the upstream code.
    severity = from_label(own.severity or "")
    if severity == "unknown":
        severity = worst(from_label(record.severity or "") for record in records)
    location = artifact.locations[0] if artifact.locations else ""
    return result(
        [record.id for record in records],
        severity,
        package(artifact.purl, artifact.type, artifact.name, artifact.version),
        summary=next((record.description for record in records if record.description), ""),
        fixed_version=", ".join(own.fix.versions or ()) if own.fix else own.fixed_in_version,
        file=location if isinstance(location, str) else location.path,
    )
