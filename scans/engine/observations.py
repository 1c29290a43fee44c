"""What one source shows: each advisory that a component matches, and each result that a scanner reports."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from scans.matching.ecosystems import package_of
from scans.matching.matches import Match
from scans.problems import Problem
from scans.readers.contents import Component, Document, Reading, Result

Answers = Mapping[Component, list[Match] | Problem]


class Origin(Struct, frozen=True, array_like=True, order=True, gc=False):
    tool: str  # the target's tool
    kind: str  # of source
    scanner: str  # a report's author and format; empty for our own matching
    place: str  # a path in an archive, or a lock file's format


class Sighting(Struct, frozen=True, array_like=True, order=True, gc=False):
    origin: Origin
    version: str
    severity: str


class Observation(Struct, gc=False):
    package_key: str
    package: str
    ids: tuple[str, ...]
    sighting: Sighting
    summary: str
    fixed_version: str
    affected_range: str = ""
    upstream: tuple[str, ...] = ()
    notice: bool = False
    line: int | None = None
    suppressed: bool = False


class Source(Struct):
    """A reading, and the tool that made it."""

    tool: str
    reading: Reading

    def listings(self) -> list[Document]:
        return [each for each in self.reading.documents if each.results is None or each.components]

    def reports(self) -> list[Document]:
        return [each for each in self.reading.documents if each.results is not None]

    def components(self) -> list[Component]:
        return list(dict.fromkeys(each for document in self.listings() for each in document.components))

    def gaps(self) -> list[Problem]:
        return [*self.reading.unreadable, *(gap for each in self.reading.documents for gap in each.gaps)]

    def origin(self, document: Document, *, reported: bool) -> Origin:
        # A single file's name is no part of its place: pipelines put a version or a date in it.
        place = {"archive": document.path, "lock": document.format}.get(self.reading.kind, "")
        if reported:
            return Origin(self.tool, self.reading.kind, f"{document.tool} {document.format}", place)
        return Origin(self.tool, self.reading.kind.replace("report", "sbom"), "", place)


def matched(source: Source, answers: Answers) -> Iterator[Observation]:
    for document in source.listings():
        origin = source.origin(document, reported=False)
        for component in document.components:
            if (matches := answers[component]) and isinstance(matches, list):
                key = package_of(component)
                for match in matches:
                    yield Observation(
                        package_key=key,
                        package=component.name,
                        ids=(match.id, *match.aliases),
                        sighting=Sighting(origin, component.version, match.severity),
                        summary=match.summary,
                        fixed_version=match.fixed_version,
                        affected_range=match.range,
                        upstream=match.upstream,
                        notice=match.notice,
                    )


def reported(source: Source) -> Iterator[Observation]:
    for document in source.reports():
        origin = source.origin(document, reported=True)
        lines: defaultdict[tuple[str, str, str], dict[int | None, int]] = defaultdict(dict)
        for result in sorted(document.results or (), key=lambda result: result.line or 0):
            if component := result.component:
                key, package, version = package_of(component), component.name, component.version
            else:
                # Results that differ only in their line are told apart by their order.
                twins = lines[result.ids[0], result.file, result.fingerprint]
                key = code_key(result, twins.setdefault(result.line, len(twins)))
                package, version = result.file, ""
            yield Observation(
                package_key=key,
                package=package,
                ids=result.ids,
                sighting=Sighting(origin, version, result.severity),
                summary=result.summary,
                fixed_version=result.fixed_version,
                line=result.line,
                suppressed=result.suppressed,
            )


def code_key(result: Result, occurrence: int) -> str:
    identity = "\n".join([result.ids[0], result.file, result.fingerprint, str(occurrence)])
    return f"code:{hashlib.sha256(identity.encode(errors='replace')).hexdigest()[:32]}"
