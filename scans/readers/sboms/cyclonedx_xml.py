"""CycloneDX XML, put into the shapes of its JSON form."""

from xml.etree.ElementTree import Element

from scans.readers.contents import Document
from scans.readers.sboms import cyclonedx
from scans.readers.sboms.cyclonedx import (
    Affected,
    Analysis,
    Bom,
    Entry,
    Metadata,
    Named,
    Rating,
    Reference,
    Version,
    Vulnerability,
)
from scans.readers.trees import from_xml, text_at

NEEDED = {
    *("metadata", "tools", "tool", "services", "service", "authors", "author"),
    *("components", "component", "group", "name", "version", "purl"),
    *("vulnerabilities", "vulnerability", "id", "references", "reference"),
    *("ratings", "rating", "severity", "score", "base", "vector", "method"),
    *(
        "analysis",
        "state",
        "justification",
        "detail",
        "affects",
        "target",
        "ref",
        "versions",
        "range",
        "status",
    ),
}


def read(data: bytes) -> Document:
    return cyclonedx.describe(parse(data))


def parse(data: bytes) -> Bom:
    # Components have descriptions too, which are worth no memory.
    root = from_xml(data, NEEDED | {"description"} if b"vulnerabilities>" in data else NEEDED)
    subject = root.find("metadata/component")
    metadata = Metadata(
        component=None if subject is None else _entry(subject),
        tools=[Named(name.text) for name in root.iterfind("metadata/tools//name")],
        authors=[Named(name.text) for name in root.iterfind("metadata/authors/author/name")],
    )
    # Before version 1.4, an extension put vulnerabilities under their components.
    vulnerabilities = [_vulnerability(element) for element in root.iter("vulnerability")]
    is_report = vulnerabilities or root.find("vulnerabilities") is not None
    return Bom(metadata, _nested(root), vulnerabilities if is_report else None)


def _nested(parent: Element) -> list[Entry]:
    return [
        _entry(element) for group in parent.findall("components") for element in group.findall("component")
    ]


def _entry(element: Element) -> Entry:
    return Entry(
        name=text_at(element, "name"),
        version=text_at(element, "version"),
        purl=text_at(element, "purl"),
        group=text_at(element, "group"),
        type=element.get("type"),
        ref=element.get("bom-ref"),
        components=_nested(element) or None,
    )


def _vulnerability(element: Element) -> Vulnerability:
    return Vulnerability(
        id=text_at(element, "id"),
        references=[Reference(id.text) for id in element.iterfind("references/reference/id")],
        ratings=[_rating(rating) for rating in element.iterfind("ratings/rating")],
        description=text_at(element, "description"),
        analysis=Analysis(
            *(text_at(element, f"analysis/{tag}") for tag in ("state", "justification", "detail"))
        ),
        affects=[_affected(target) for target in element.iterfind("affects/target")]
        or [Affected(element.get("ref", ""))],
        ref=element.get("bom-ref"),
    )


def _rating(element: Element) -> Rating:
    return Rating(
        severity=text_at(element, "severity"),
        score=text_at(element, "score/base") or text_at(element, "score"),
        vector=text_at(element, "vector"),
        method=text_at(element, "method"),
    )


def _affected(target: Element) -> Affected:
    versions = target.iterfind("versions/version")
    return Affected(
        text_at(target, "ref"), [Version(text_at(v, "version"), text_at(v, "status")) for v in versions]
    )
