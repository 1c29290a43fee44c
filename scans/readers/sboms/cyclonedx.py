"""CycloneDX as SBOM and report. JSON decodes straight into these shapes, and XML is put into them."""

from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct, field
from msgspec.structs import replace

from scans import severity
from scans.readers import limits, purls
from scans.readers.contents import Component, Document, Result
from scans.readers.reports.results import result, scored, told_apart
from scans.readers.syntax import from_json

NOT_PACKAGES = {"file", "cryptographic-asset"}
VECTOR_PREFIXES: dict[str | None, str] = {
    "CVSSv3": "CVSS:3.0/",
    "CVSSv31": "CVSS:3.1/",
    "CVSSv4": "CVSS:4.0/",
}
DISMISSED = {"not_affected", "false_positive", "resolved", "resolved_with_pedigree"}


class Entry(Struct, gc=False):
    name: str | None = None
    version: str | float | None = None
    purl: str | None = None
    group: str | None = None
    type: str | None = None
    ref: str | None = field(default=None, name="bom-ref")
    components: "list[Entry] | None" = None

    def component(self) -> Component:
        version = self.version if isinstance(self.version, str) else None
        name = f"{self.group}/{self.name}" if self.group and not self.purl else self.name
        return purls.listed(self.purl, name or "", version)


class Named(Struct):
    name: str | None = None


class Tools(Struct):
    components: list[Named] | None = None
    services: list[Named] | None = None


class Metadata(Struct):
    component: Entry | None = None
    tools: list[Named] | Tools | None = None
    authors: list[Named] | None = None


class Rating(Struct):
    severity: str | None = None
    score: float | str | None = None
    vector: str | None = None
    method: str | None = None

    def rated(self) -> str:
        if (label := severity.from_label(self.severity or "")) != "unknown":
            return label
        if not (self.method or "CVSS").startswith("CVSS"):
            return "unknown"
        if (by_score := scored(self.score)) != "unknown" or not self.vector:
            return by_score
        vector = self.vector.strip("()")
        prefix = "" if vector.startswith("CVSS") else VECTOR_PREFIXES.get(self.method, "")
        return severity.from_vector(prefix + vector)


class Reference(Struct):
    id: str | None = None


class Analysis(Struct):
    state: str | None = None
    justification: str | None = None
    detail: str | None = None


class Version(Struct):
    version: str | None = None
    status: str | None = None


class Affected(Struct):
    ref: str = ""
    versions: list[Version] | None = None


class Vulnerability(Struct):
    id: str | None = None
    references: list[Reference] | None = None
    ratings: list[Rating] | None = None
    description: str | None = None
    analysis: Analysis | None = None
    affects: list[Affected] | None = None
    ref: str | None = field(default=None, name="bom-ref")

    def ids(self) -> list[str | None]:
        return [self.id, *(reference.id for reference in self.references or ())]


class Bom(Struct):
    metadata: Metadata | None = None
    components: list[Entry] | None = None
    vulnerabilities: list[Vulnerability] | None = None

    def subject(self) -> Entry:
        return (self.metadata and self.metadata.component) or Entry()

    def product(self) -> Component | None:
        named = self.subject().component()
        return named if named.name else None

    def entries(self) -> Iterator[Entry]:
        """Every component but the subject, however deeply nested."""
        levels = [self.subject().components, self.components]
        while levels:
            for entry in levels.pop() or ():
                yield entry
                if entry.components:
                    levels.append(entry.components)

    def by_ref(self) -> dict[str, Entry]:
        return {entry.ref: entry for entry in (self.subject(), *self.entries()) if entry.ref}


def resolve(ref: str, entries: dict[str, Entry]) -> Component:
    """The component behind a bom-ref or a BOM-Link. Many tools use the purl as the ref."""
    local = ref.partition("#")[2] if ref.startswith("urn:cdx:") else ref
    if entry := entries.get(ref) or entries.get(local):
        found = entry.component()
        # Keep the spelling of a Python package that the report shows.
        return (
            purls.reported(entry.purl, "", entry.name or "", found.version) if found.type == "pypi" else found
        )
    return purls.from_purl(unquote(local) if local.lower().startswith("pkg%3a") else local or ref)


def read(data: bytes) -> Document:
    return describe(from_json(data, Bom))


def describe(bom: Bom) -> Document:
    entries = limits.capped(bom.entries())
    packages = [entry.component() for entry in entries if entry.purl or entry.type not in NOT_PACKAGES]
    document = Document("", "cyclonedx", packages, subject=bom.product())
    # Some tools write an empty list of vulnerabilities into every SBOM, without having looked for any.
    if bom.vulnerabilities or (bom.vulnerabilities is not None and not packages):
        document.results = told_apart(_results(bom))
        document.entries = len(bom.vulnerabilities)
        document.tool = _tool(bom.metadata or Metadata())
    return document


def _results(bom: Bom) -> Iterator[Result]:
    entries = bom.by_ref()
    for vulnerability in bom.vulnerabilities or ():
        found = result(
            vulnerability.ids() if vulnerability.id else [*vulnerability.ids(), vulnerability.ref],
            severity.worst(rating.rated() for rating in vulnerability.ratings or ()),
            summary=vulnerability.description,
            suppressed=(vulnerability.analysis or Analysis()).state in DISMISSED,
        )
        for affected in vulnerability.affects or [Affected()]:
            yield replace(found, component=resolve(affected.ref, entries) if affected.ref else bom.product())


def _tool(metadata: Metadata) -> str:
    tools = metadata.tools
    if isinstance(tools, Tools):
        tools = tools.components or tools.services
    return ((tools[0].name if tools else None) or "cyclonedx").lower()[:100]
