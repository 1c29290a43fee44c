"""OSV's events, turned into spans of affected versions."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from msgspec import Struct

from scans.matching.versions import Key, Order

START: Key = ()  # sorts before the key of every version
ENDINGS = ("fixed", "last_affected")


class Span(Struct, frozen=True, array_like=True, gc=False):
    introduced: str = ""  # "" is before every version
    end: str = ""  # "" is after every version
    ending: str = ""  # the event that gave the end: fixed, last_affected or limit

    def __str__(self) -> str:
        below = "<=" if self.ending == "last_affected" else "<"
        bounds = [self.introduced and f">={self.introduced}", self.end and f"{below}{self.end}"]
        return ", ".join(filter(None, bounds)) or "*"


class Interval:
    """A span with its bounds read in one ecosystem's order."""

    __slots__ = ("high", "inclusive", "low", "span")

    def __init__(self, span: Span, key: Order) -> None:
        self.span = span
        self.low = key(span.introduced) or START
        self.high = key(span.end)
        self.inclusive = span.ending == "last_affected"

    def covers(self, version: Key) -> bool:
        below = self.high is None or (version <= self.high if self.inclusive else version < self.high)
        return below and version >= self.low


def spans_of(events: list[dict[str, str]], key: Order) -> list[Span]:
    """A bound that is no version leaves its side open: a false alarm is better than a false "clean"."""
    bounds = [pair for event in events for pair in event.items()]
    spans = list(walk(bounds, key))
    limits = [(key(version), version) for kind, version in bounds if kind == "limit"]
    if not limits or any(place is None for place, _ in limits):
        return spans
    cap, limit = max((place or START, version) for place, version in limits)
    return [
        Span(span.introduced, limit, "limit") if interval.covers(cap) else span
        for span in spans
        if (interval := Interval(span, key)).low < cap
    ]


def walk(bounds: list[tuple[str, str]], key: Order) -> Iterator[Span]:
    start = None
    for _, tied in groupby(sorted(placed(bounds, key), key=itemgetter(0)), key=itemgetter(0)):
        # At one version an open span ends before the next begins; otherwise a span begins before it ends.
        was_open = start is not None
        for _, kind, version in sorted(tied, key=lambda bound: (bound[1] == "introduced") == was_open):
            if kind == "introduced" and start is None:
                start = version
            elif kind in ENDINGS and start is not None:
                yield Span(start, version, kind)
                start = None
    if start is not None:
        yield Span(start)


def placed(bounds: list[tuple[str, str]], key: Order) -> Iterator[tuple[Key, str, str]]:
    for kind, version in bounds:
        place = key(version)
        if kind == "introduced" and (version == "0" or place is None):
            yield START, kind, ""
        elif place is not None:
            yield place, kind, version
