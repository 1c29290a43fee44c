"""What a package's advisories say about one of its versions."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from scans.matching.ranges import Interval, Span
from scans.matching.records import Entry
from scans.matching.versions import Key, order, pypi
from scans.severity import RANK, worst

EVERY_VERSION = Span()


class Match(Struct, frozen=True, gc=False):
    id: str
    aliases: tuple[str, ...] = ()
    upstream: tuple[str, ...] = ()
    severity: str = "unknown"
    summary: str = ""
    range: str = ""  # such as ">=1.0, <1.4.2", "=1.3" or "*"
    fixed_version: str = ""
    notice: bool = False  # informational, such as "unmaintained"


class Candidate:
    """One advisory's claim on one package, ready to be tried on many versions."""

    __slots__ = ("about", "fixes", "intervals", "listed")

    def __init__(self, ecosystem: str, about: Match, entries: Sequence[Entry]) -> None:
        """`about` names the advisory, with the severity that its aliases give."""
        key = order(ecosystem)
        self.about = about
        self.intervals = [(Interval(span, key), entry) for entry in entries for span in entry.spans]
        self.listed = {key(version) or version: entry for entry in entries for version in entry.versions}
        ends = [interval for interval, _ in self.intervals if interval.span.ending == "fixed"]
        self.fixes = sorted({(end.high, end.span.end) for end in ends if end.high})

    def hits(self, version: str, place: Key | None) -> list[tuple[str, Entry]]:
        if place is None:
            found = [(str(each.span), entry) for each, entry in self.intervals if each.span == EVERY_VERSION]
        else:
            found = [(str(each.span), entry) for each, entry in self.intervals if each.covers(place)]
        if self.listed and (entry := self.listed.get(place or version)):
            found.append((f"={version}", entry))
        return found

    def match(self, version: str, place: Key | None) -> Match | None:
        if not (hits := self.hits(version, place)):
            return None
        about = self.about
        # Entries may overlap, so the end of the span that matched is not always a fix.
        fixes = (fix for at, fix in self.fixes if place and at > place and not self.hits(fix, at))
        return Match(
            id=about.id,
            aliases=about.aliases,
            upstream=about.upstream,
            severity=worst([about.severity, *(entry.severity for _, entry in hits)]),
            summary=about.summary,
            range=hits[0][0],
            fixed_version=next(fixes, ""),
            notice=all(entry.notice for _, entry in hits),
        )


def matches_of(ecosystem: str, version: str, candidates: Sequence[Candidate]) -> list[Match] | None:
    """The advisories that affect a version, or None if the version does not let us tell."""
    place = order(ecosystem)(version)
    found = [match for candidate in candidates if (match := candidate.match(version, place))]
    if place is None:
        return found if found and len(found) == len(candidates) else None
    if candidates and not found and ecosystem == "PyPI" and pypi.is_legacy(place):
        return None  # It sorts before every modern version, so to miss their ranges proves nothing.
    return found


def smallest_clear(
    ecosystem: str, version: str, candidates: Sequence[Candidate], at_least: str
) -> str | None:
    """The lowest published fix above a version that no advisory of that severity or worse affects."""
    place = order(ecosystem)(version)
    for at, fix in sorted({fix for candidate in candidates for fix in candidate.fixes}):
        if place and at > place and is_clear((each.match(fix, at) for each in candidates), at_least):
            return fix
    return None


def is_clear(matches: Iterable[Match | None], at_least: str) -> bool:
    return not any(match and not match.notice and RANK[match.severity] >= RANK[at_least] for match in matches)
