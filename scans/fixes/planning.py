"""From findings and the source that holds them, to one fix for each package in each file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import BinaryIO

from scans.feeds.lookup import match, smallest_clear_version
from scans.fixes.commands import upgrade_command
from scans.fixes.editing import PIN_FINDERS, Upgrade, edit
from scans.matching.ecosystems import package_key
from scans.models.findings import Finding
from scans.models.fixes import Fix
from scans.problems import Refusal
from scans.readers.contents import Component, Document
from scans.readers.names import is_archive
from scans.readers.sources import members, read_source
from scans.severity import RANK

Planned = tuple[Fix, Sequence[Finding]]


def plan(findings: Sequence[Finding], at_least: str, name: str, source: BinaryIO) -> list[Fix]:
    documents = _documents(name, source)
    held, upgrades = _locate(findings, documents, at_least)
    documents = [document for document in documents if not held.keys().isdisjoint(document.components)]
    editable = {document.path for document in documents if _is_editable(document)}
    contents = {path: data for path, data in members(name, source) if path in editable} if editable else {}

    planned: list[Planned] = []
    for document in documents:
        here = [component for component in document.components if component in held]
        wanted = {component: upgrades[component] for component in here if component in upgrades}
        edits = edit(document, contents[document.path], wanted) if document.path in contents else {}
        for component in dict.fromkeys([*edits, *here]):
            fix = Fix(path=document.path, package=component.name, version=component.version)
            if component in edits:
                fix.upgrade, fix.patch = edits[component]
            elif component in wanted:
                fix.upgrade = wanted[component].version
                fix.command = upgrade_command(document.path, document.format, component, fix.upgrade)
            planned.append((fix, held[component]))
    return _counted([*planned, *_reported_only(findings, planned)])


def _documents(name: str, source: BinaryIO) -> list[Document]:
    try:
        return read_source(name, source).documents
    except Refusal:  # an external tool may have scanned a source that holds nothing which we read
        return []


def _locate(
    findings: Sequence[Finding], documents: Sequence[Document], at_least: str
) -> tuple[dict[Component, list[Finding]], dict[Component, Upgrade]]:
    """The findings that each component has by our advisories, and its upgrade if it has one."""
    by_package = defaultdict(list)
    for finding in findings:
        by_package[_loosely(finding.package)].append(finding)
    suspects = {
        each for document in documents for each in document.components if _loosely(each.name) in by_package
    }
    held, upgrades = {}, {}
    for component, answer in match(suspects).items():
        pairs = [
            (finding, hit)
            for hit in (answer if isinstance(answer, list) else [])
            for finding in by_package[_loosely(component.name)]
            if not {hit.id, *hit.aliases}.isdisjoint(finding.ids)
        ]
        if pairs:
            held[component] = list(dict.fromkeys(finding for finding, _ in pairs))
            # A finding may be rated higher than the advisory that it matches.
            floor = min(at_least, *(hit.severity for _, hit in pairs), key=RANK.__getitem__)
            if version := smallest_clear_version(component, floor):
                upgrades[component] = Upgrade(version, floor)
    return held, upgrades


def _loosely(package: str) -> str:
    """Scanners spell names in their own ways. An advisory's id must agree too, so this can be generous."""
    return package_key("PyPI", package)


def _is_editable(document: Document) -> bool:
    nested = any(is_archive(folder.name) for folder in PurePosixPath(document.path).parents)
    return document.format in PIN_FINDERS and not nested and not is_archive(document.path)


def _reported_only(findings: Sequence[Finding], planned: Sequence[Planned]) -> Iterator[Planned]:
    """Packages that we cannot find in a file get the fixed versions that their findings name."""
    placed = {(finding, fix.version) for fix, held in planned for finding in held}
    rest = defaultdict(list)
    for finding in findings:
        for version in finding.versions:
            if (finding, version) not in placed:
                rest[finding.package, version].append(finding)
    for (package, version), held in sorted(rest.items()):
        named = {finding.fixed_version for finding in held}
        upgrade = "" if "" in named else ", ".join(sorted(named))[:500]
        yield Fix(package=package, version=version, upgrade=upgrade), held


def _counted(planned: Sequence[Planned]) -> list[Fix]:
    """A finding counts once, and only if every place that holds it is patched."""
    settled = {finding for fix, held in planned if not fix.patch for finding in held}
    for fix, held in planned:
        fix.ids = sorted(finding.main_id for finding in held)
        fix.fixed_count = len(set(held) - settled)
        settled.update(held)
    return [fix for fix, _ in planned]
