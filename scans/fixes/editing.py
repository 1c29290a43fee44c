"""Upgrades made as text edits to one file, each kept only if rescanning the file proves it."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from scans.feeds.lookup import match, package_of
from scans.fixes import patches, pom, requirements
from scans.matching.ecosystems import ECOSYSTEMS
from scans.matching.matches import Match, is_clear
from scans.matching.versions import order
from scans.problems import Problem, Refusal
from scans.readers.contents import Component, Document
from scans.readers.formats import read_document
from scans.readers.syntax import naming, utf8

PIN_FINDERS: dict[str, Callable[[bytes], Iterable[patches.Pin]]] = {
    "requirements.txt": requirements.pins,
    "pom.xml": pom.pins,
}


class Upgrade(NamedTuple):
    version: str
    at_least: str  # the lowest severity that must be gone


class Edit(NamedTuple):
    version: str
    patch: str


def edit(document: Document, content: bytes, upgrades: Mapping[Component, Upgrade]) -> dict[Component, Edit]:
    """The proven edits, in the order in which their patches apply."""
    edits: dict[Component, Edit] = {}
    listed = set(document.components)
    # Packages that share a property move together, so the one that needs most goes first.
    for component in sorted(upgrades, key=lambda each: _height(each, upgrades[each].version), reverse=True):
        version, at_least = upgrades[component]
        pins = [
            pin
            for pin in PIN_FINDERS[document.format](content)
            if (pin.package, pin.version) == (component.name, component.version)
        ]
        if not pins:
            continue
        changed = patches.rewrite(content, pins, version)
        try:
            patch = patches.diff(document.path, content, changed)
            with naming(document.path):
                rescanned = set(read_document(document.path, document.format, utf8(changed)).components)
        except (Refusal, UnicodeDecodeError):
            continue
        moves = _moves(listed, rescanned, version)
        answers = match([*moves, *moves.values()])
        cleared = [
            old for old in moves if old in upgrades and _clear(answers[moves[old]], upgrades[old].at_least)
        ]
        if component in cleared and all(
            _no_worse(answers[old], answers[moves[old]], at_least) for old in moves
        ):
            content, listed = changed, rescanned
            edits |= dict.fromkeys(cleared, Edit(version, patch))
    return edits


def _height(component: Component, version: str) -> tuple[object, ...]:
    return order(ECOSYSTEMS[component.type])(version) or ()


def _moves(before: set[Component], after: set[Component], version: str) -> dict[Component, Component]:
    """What became of each component that an edit took away. Empty if one was simply lost."""
    arrived = {package_of(new): new for new in after if new.version == version or new not in before}
    gone = before - after
    if any(package_of(old) not in arrived for old in gone):
        return {}
    return {old: arrived[package_of(old)] for old in gone}


def _clear(answer: list[Match] | Problem, at_least: str) -> bool:
    return isinstance(answer, list) and is_clear(answer, at_least)


def _no_worse(before: list[Match] | Problem, after: list[Match] | Problem, at_least: str) -> bool:
    known = {each.id for each in before} if isinstance(before, list) else set()
    return isinstance(after, list) and is_clear((each for each in after if each.id not in known), at_least)
