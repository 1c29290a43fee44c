"""SPDX 2, as JSON and as tag-value."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import limits, purls
from scans.readers.contents import Document
from scans.readers.syntax import from_json

SUBJECTS = gettext_noop("It names %(count)s packages as its own subject, and those are not checked.")
TAG = re.compile(
    rb"<text>.*?(</text>|\Z)"
    rb"|^[ \t]*+(PackageName|PackageVersion|PrimaryPackagePurpose|SPDXID|ExternalRef|Relationship|FileName"
    rb"|SnippetSPDXID)[ \t]*:[ \t]*+(?!<text>)([^\n]*)",
    re.M | re.S,
)


class Reference(Struct, gc=False):
    locator: str | None = field(default=None, name="referenceLocator")


class Package(Struct, gc=False):
    id: str | None = field(default=None, name="SPDXID")
    name: str | None = None
    version: str | None = field(default=None, name="versionInfo")
    purpose: str | None = field(default=None, name="primaryPackagePurpose")
    references: list[Reference] | None = field(default=None, name="externalRefs")

    def purls(self) -> list[str]:
        return [each.locator for each in self.references or () if each.locator and each.locator[:4] == "pkg:"]


class Relationship(Struct, gc=False):
    source: str | None = field(default=None, name="spdxElementId")
    type: str | None = field(default=None, name="relationshipType")
    target: str | None = field(default=None, name="relatedSpdxElement")


class Sbom(Struct):
    id: str = field(default="SPDXRef-DOCUMENT", name="SPDXID")
    describes: list[str] | None = field(default=None, name="documentDescribes")
    packages: list[Package] | None = None
    relationships: list[Relationship] | None = None

    def subjects(self) -> Iterator[str | None]:
        yield from self.describes or ()
        for relationship in self.relationships or ():
            if relationship.type == "DESCRIBES" and relationship.source == self.id:
                yield relationship.target
            elif relationship.type == "DESCRIBED_BY" and relationship.target == self.id:
                yield relationship.source


class Wrapped(Struct):
    """As GitHub's API returns it."""

    sbom: Sbom


def describe(sbom: Sbom) -> Document:
    limits.check_entries(len(sbom.packages or ()))
    subjects = set(sbom.subjects()) - {None}
    document = Document("", "spdx")
    left_out = 0
    for package in sbom.packages or ():
        found = package.purls()
        named = [purls.listed(purl, package.name or "", package.version) for purl in found or [""]]
        if package.id in subjects:
            left_out += bool(found)
            document.subject = document.subject or named[0]
        elif found or (package.purpose or "").upper() != "FILE":
            document.components += named
    if left_out > 1:
        document.gaps.append(Problem(SUBJECTS, {"count": left_out}))
    return document


def read_json(data: bytes) -> Document:
    return describe(from_json(data, Sbom))


def read_wrapped(data: bytes) -> Document:
    return describe(from_json(data, Wrapped).sbom)


def read_tag_value(data: bytes) -> Document:
    packages: list[Package] = []
    relationships: list[Relationship] = []
    current = head = Package()  # what precedes the first package or file is about the document
    for match in TAG.finditer(data):
        if match[1] == b"":
            raise Refusal(gettext_noop("The file is cut short."))
        value = (match[3] or b"").decode().strip()
        match match[2], value.split():
            case b"PackageName", _:
                packages.append(current := Package(name=value))
                limits.check_entries(len(packages))
            case b"FileName" | b"SnippetSPDXID", _:
                current = Package()
            case b"SPDXID", _:
                current.id = value
            case b"PackageVersion", _:
                current.version = value
            case b"PrimaryPackagePurpose", _:
                current.purpose = value
            case b"ExternalRef", [_, _, locator] if packages:
                packages[-1].references = packages[-1].references or []
                packages[-1].references.append(Reference(locator))
            case b"Relationship", [source, "DESCRIBES" | "DESCRIBED_BY" as type, target]:
                relationships.append(Relationship(source, type, target))
    return describe(Sbom(head.id or "SPDXRef-DOCUMENT", None, packages, relationships))
