"""What a scan saw, and what it can vouch for having looked at."""

import re
from collections.abc import Collection
from functools import cached_property
from posixpath import basename
from typing import Literal

from msgspec.structs import replace

from scans.engine.observations import Answers, Origin, Sighting, Source, matched, reported
from scans.matching.ecosystems import package_of
from scans.problems import Problem
from scans.readers.contents import Document
from scans.readers.names import LOCK_FILES

Fate = Literal["open", "fixed", "withdrawn"]
NAME_SEPARATORS = re.compile(r"[-_.]+")


class Survey:
    """Of a source and, if that lists no components, of the target's last one that did."""

    def __init__(self, source: Source, answers: Answers, earlier: Source | None = None) -> None:
        self.source, self.listing, self.answers = source, earlier or source, answers
        self.results = list(reported(source))
        self.observations = [
            *matched(self.listing, answers),
            *(result for result in self.results if not result.suppressed),
        ]

    def fate(self, key: str, name: str, sighting: Sighting, still_matched: Collection[str]) -> Fate:
        """What became of a sighting that this scan did not repeat.

        `still_matched` holds the versions at which its finding matches an advisory now.
        """
        origin, held = sighting.origin, (key, sighting.version)
        if origin.scanner:
            if not self.is_read_whole(origin):
                return "open"
            return "withdrawn" if (origin, held) in self.in_reports else "fixed"
        if sighting.version in still_matched:
            # An SBOM or archive stands for the whole target, so it takes over from another kind of source.
            if self.listing.reading.kind not in ("lock", origin.kind):
                return "fixed"
        elif held in self.checked:
            return "withdrawn"
        if short_name(name) in self.unchecked_names:
            return "open"
        # A lock file with gaps elsewhere still vouches for what it pins. An SBOM may have skipped the place.
        upgraded = key in self.pinned_at.get(self.located(origin), ())
        return "fixed" if upgraded or self.is_read_whole(origin) else "open"

    def is_read_whole(self, origin: Origin) -> bool:
        if document := self.documents.get(self.located(origin)):
            return not document.gaps
        if origin.kind != "archive" or replace(origin, place="") not in self.looked_for:
            return False
        # The file has left the archive, unless it is now among what could not be read.
        reading = (self.source if origin.scanner else self.listing).reading
        return not reading.unreadable and not any(
            not each.components or basename(each.path) == basename(origin.place)
            for each in reading.documents
            if each.gaps
        )

    def located(self, origin: Origin) -> Origin:
        """A release archive's top folder is named after its version, so a place moves with it."""
        if origin.kind != "archive" or origin in self.documents or not self.top_folder:
            return origin
        return replace(origin, place=f"{self.top_folder}/{origin.place.partition('/')[2]}")

    @cached_property
    def top_folder(self) -> str:
        reading = self.listing.reading
        paths = [each.path for each in reading.documents] + [each.path for each in reading.unreadable]
        tops = {path.partition("/")[0] for path in paths}
        return tops.pop() if len(tops) == 1 else ""

    @cached_property
    def documents(self) -> dict[Origin, Document]:
        return {self.listing.origin(each, reported=False): each for each in self.listing.listings()} | {
            self.source.origin(each, reported=True): each for each in self.source.reports()
        }

    @cached_property
    def looked_for(self) -> set[Origin]:
        return {replace(origin, place="") for origin in self.documents}

    @cached_property
    def checked(self) -> set[tuple[str, str]]:
        answers = self.answers.items()
        return {(package_of(each), each.version) for each, answer in answers if isinstance(answer, list)}

    @cached_property
    def unchecked_names(self) -> set[str]:
        """By name alone, because a component that lost its purl lost its ecosystem too."""
        return {short_name(each.name) for each, answer in self.answers.items() if isinstance(answer, Problem)}

    @cached_property
    def pinned_at(self) -> dict[Origin, set[str]]:
        locks = ((origin, each) for origin, each in self.documents.items() if each.format in LOCK_FILES)
        return {origin: set(map(package_of, lock.components)) for origin, lock in locks}

    @cached_property
    def in_reports(self) -> set[tuple[Origin, tuple[str, str]]]:
        """What reports still name at the same version, even if only in a suppressed result."""
        return {
            (each.sighting.origin, (each.package_key, each.sighting.version)) for each in self.results
        } | {
            (origin, (package_of(component), component.version))
            for origin, document in self.documents.items()
            if origin.scanner
            for component in document.components
        }


def short_name(name: str) -> str:
    """Without its group, scope or module path."""
    return NAME_SEPARATORS.sub("-", name.replace(":", "/").rpartition("/")[2]).lower()
