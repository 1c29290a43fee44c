"""What the readers give back, whatever the format."""

from typing import Literal

from msgspec import Struct

from scans.problems import Problem


class Component(Struct, frozen=True, gc=False):
    type: str  # the purl's type, or "" with no purl
    name: str  # as its ecosystem spells it: @scope/name, group:artifact, a module path
    version: str  # "" when unknown
    purl: str  # canonical, with no qualifiers or subpath, or ""


class Result(Struct, frozen=True):
    """One entry of a scanner's report: about a component, or else about a rule in a file."""

    ids: tuple[str, ...]  # the main id or rule first, then its aliases
    severity: str
    component: Component | None = None
    summary: str = ""
    fixed_version: str = ""
    file: str = ""
    line: int | None = None
    fingerprint: str = ""  # tells results of one rule in one file apart, and outlives a change of line
    suppressed: bool = False


class Document(Struct):
    path: str  # inside the archive or folder; the file's name for a single file
    format: str  # such as "cyclonedx", "spdx", "package-lock.json", "trivy", "sarif"
    components: list[Component] = []
    results: list[Result] | None = None  # None unless the document is a report
    entries: int = 0  # a report's raw entries
    tool: str = ""  # the scanner that wrote a report, in lower case
    gaps: list[Problem] = []  # why the component list may be incomplete
    subject: Component | None = None  # the product that an SBOM describes


class Reading(Struct):
    kind: Literal["archive", "lock", "sbom", "report"]  # a folder counts as an archive
    documents: list[Document] = []
    unreadable: list[Problem] = []  # files of an archive that should have been read, and were not


class Statement(Struct, frozen=True):
    """What a VEX document says about one vulnerability in one product."""

    id: str
    product: str  # as the document names it
    status: Literal["not_affected", "affected", "fixed", "under_investigation", "accepted"]
    aliases: tuple[str, ...] = ()
    components: tuple[Component, ...] = ()  # none for the whole product; a version of "" means every version
    reason: str = ""
    author: str = ""
    subject: Component | None = None  # the product that holds the components, if one is named
