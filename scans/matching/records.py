"""Reads an OSV record, and keeps what matching needs."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from scans import severity
from scans.matching.ecosystems import package_path
from scans.matching.ranges import Interval, Span, spans_of
from scans.matching.versions import order, pypi

SUMMARY_LENGTH = 300
Name = Annotated[str, msgspec.Meta(max_length=500, pattern=r"^[^\x00]*$")]


class Score(Struct):
    score: str = ""


class Package(Struct):
    ecosystem: str = ""
    name: Name = ""


class Range(Struct):
    type: str = ""
    events: list[dict[str, str]] | None = None


class Extras(Struct):
    """Each publisher fills these as it likes."""

    severity: Any = None
    informational: Any = None


class Affected(Struct):
    package: Package | None = None
    ranges: list[Range] | None = None
    versions: list[str] | None = None
    severity: list[Score] | None = None
    database_specific: Extras | None = None
    ecosystem_specific: Extras | None = None


class Published(Struct):
    id: Annotated[Name, msgspec.Meta(min_length=1)]
    summary: str | None = None
    details: str | None = None
    withdrawn: str | None = None
    aliases: list[Name] | None = None
    upstream: list[Name] | None = None
    affected: list[Affected] | None = None
    severity: list[Score] | None = None
    database_specific: Extras | None = None


class Entry(Struct, frozen=True, array_like=True):
    """Versions of one package that a record affects."""

    spans: tuple[Span, ...]
    versions: tuple[str, ...]  # only those that no span covers
    severity: str
    notice: bool


class Record(Struct):
    """An advisory as one ecosystem sees it. A withdrawn one has no entries and no rating."""

    id: str
    aliases: list[str]
    upstream: list[str]
    summary: str
    severity: str
    packages: dict[str, list[Entry]]


DECODER = msgspec.json.Decoder(Published)


def json_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data))


def read_record(data: bytes, ecosystem: str) -> Record:
    """Raises ValueError, with the cause, for anything but an OSV record."""
    record = DECODER.decode(json_text(data))
    rated = "critical" if record.id.startswith("MAL-") else rating(record.severity, record.database_specific)
    packages: dict[str, list[Entry]] = {}
    for affected in record.affected or ():
        if (
            affected.package
            and affected.package.ecosystem.partition(":")[0].strip().lower() == ecosystem.lower()
        ):
            entries = packages.setdefault(package_path(ecosystem, affected.package.name.strip()), [])
            entries += [] if record.withdrawn else [entry_of(affected, ecosystem, rated)]
    ratings = [rated, *(entry.severity for entries in packages.values() for entry in entries)]
    return Record(
        id=record.id,
        aliases=sorted(set(record.aliases or ()) - {record.id, ""}),
        upstream=sorted(record.upstream or ()),
        summary=" ".join((record.summary or record.details or "")[:SUMMARY_LENGTH].replace("\0", "").split()),
        severity="unknown" if record.withdrawn else severity.worst(ratings),
        packages=packages,
    )


def entry_of(affected: Affected, ecosystem: str, rated: str) -> Entry:
    key = order(ecosystem)
    ranges = [range_.events or [] for range_ in affected.ranges or () if range_.type != "GIT"]
    if ecosystem == "PyPI":
        ranges = [[pypi.modernised(event) for event in events] for events in ranges]
    spans = tuple(span for events in ranges for span in spans_of(events, key))
    versions = affected.versions or []
    for span in spans if versions else ():
        covers = Interval(span, key).covers
        versions = [version for version in versions if not ((place := key(version)) and covers(place))]
    own = rating(affected.severity, affected.database_specific, affected.ecosystem_specific)
    notice = bool(affected.database_specific and affected.database_specific.informational)
    return Entry(spans, tuple(versions), severity.worst([rated, own]), notice)


def rating(scores: list[Score] | None, *extras: Extras | None) -> str:
    labels = [severity.from_label(str(extra.severity)) for extra in extras if extra and extra.severity]
    return severity.worst([*labels, *(severity.from_vector(score.score) for score in scores or ())])
