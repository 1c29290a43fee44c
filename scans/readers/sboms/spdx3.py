"""SPDX 3 as JSON-LD, put into the shapes of SPDX 2."""

from collections.abc import Iterator

from msgspec import Struct, field

from scans.readers.contents import Document
from scans.readers.sboms import spdx2
from scans.readers.syntax import from_json

PACKAGES = {"software_Package", "ai_AIPackage", "dataset_DatasetPackage"}
COLLECTIONS = {"SpdxDocument", "software_Sbom", "Bom"}


class Node(Struct, gc=False):
    """Any element. Where one refers to another, it may give the id or the element itself."""

    type: str = ""
    linked_type: str = field(default="", name="@type")
    spdx_id: str = field(default="", name="spdxId")
    linked_id: str = field(default="", name="@id")
    name: str | None = None
    version: str | None = field(default=None, name="software_packageVersion")
    purl: str | None = field(default=None, name="software_packageUrl")
    purpose: str | None = field(default=None, name="software_primaryPurpose")
    identifiers: "tuple[Node | str, ...]" = field(default=(), name="externalIdentifier")
    identifier: str | None = None
    roots: "tuple[Node | str, ...]" = field(default=(), name="rootElement")
    elements: "tuple[Node | str, ...]" = field(default=(), name="element")
    relationship: str = field(default="", name="relationshipType")
    source: "Node | str" = field(default="", name="from")
    targets: "tuple[Node | str, ...] | str" = field(default=(), name="to")

    @property
    def kind(self) -> str:
        return self.type or self.linked_type


class Graph(Struct):
    nodes: list[Node] = field(name="@graph")


def read(data: bytes) -> Document:
    nodes = list(_with_inlined(from_json(data, Graph).nodes))
    identifiers = {_id(node): node.identifier for node in nodes if node.identifier}
    package_ids = {_id(node) for node in nodes if node.kind in PACKAGES}
    subjects: list[str] = []
    packages = []
    for node in nodes:
        if node.kind in PACKAGES:
            others = (identifiers.get(i) if isinstance(i, str) else i.identifier for i in node.identifiers)
            references = [spdx2.Reference(locator) for locator in (node.purl, *others)]
            packages.append(spdx2.Package(_id(node), node.name, node.version, node.purpose, references))
        elif node.kind in COLLECTIONS:
            subjects += map(_id, node.roots)
        elif node.relationship.lower() == "describes" and _id(node.source) not in package_ids:
            subjects += [node.targets] if isinstance(node.targets, str) else map(_id, node.targets)
    return spdx2.describe(spdx2.Sbom(describes=[id for id in subjects if id], packages=packages))


def _id(node: Node | str) -> str:
    return node if isinstance(node, str) else node.spdx_id or node.linked_id


def _with_inlined(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        inner = (
            *node.roots,
            *node.elements,
            node.source,
            *(() if isinstance(node.targets, str) else node.targets),
        )
        yield from _with_inlined([each for each in inner if isinstance(each, Node)])
