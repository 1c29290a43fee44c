"""Where a pom.xml states a dependency's version: in place, or in one of its own properties.

This uses expat directly, since only it tells where in the file an element is. The readers have already
refused any file with entities.
"""

import re
from collections.abc import Iterator
from xml.parsers import expat

from msgspec import Struct

from scans.fixes.patches import Pin

PROPERTY = re.compile(r"\$\{([^}]+)\}")
LONGEST_CHAIN = 10


class Element(Struct):
    tag: str
    start: int
    end: int = 0
    text: str = ""
    children: dict[str, "Element"] = {}


def pins(content: bytes) -> Iterator[Pin]:
    try:
        elements = _elements(content)
    except (expat.ExpatError, ValueError, LookupError):  # such as Big5, which the readers recode first
        return
    project = elements[-1].children
    properties = project["properties"].children if "properties" in project else {}

    def follow(element: Element) -> Element:
        for _ in range(LONGEST_CHAIN):
            if reference := PROPERTY.fullmatch(element.text):
                element = properties.get(reference[1], element)
        return element

    for element in elements:
        if element.tag == "dependency" and {"groupId", "artifactId", "version"} <= element.children.keys():
            group, artifact, version = (
                follow(element.children[tag]) for tag in ("groupId", "artifactId", "version")
            )
            place = re.compile(rb">\s*(%s)\s*(?:<|$)" % re.escape(version.text.encode()))
            if found := place.search(content, version.start, version.end):
                yield Pin(f"{group.text}:{artifact.text}", version.text, *found.span(1))


def _elements(content: bytes) -> list[Element]:
    """Every element, each after its children."""
    parser = expat.ParserCreate()
    opened = [Element("", 0)]
    closed: list[Element] = []

    def close(tag: str) -> None:
        element = opened.pop()
        element.end, element.text = parser.CurrentByteIndex, element.text.strip()
        opened[-1].children[tag] = element
        closed.append(element)

    def add_text(text: str) -> None:
        if not opened[-1].children:
            opened[-1].text += text

    parser.StartElementHandler = lambda tag, _: opened.append(Element(tag, parser.CurrentByteIndex))
    parser.EndElementHandler = close
    parser.CharacterDataHandler = add_text
    parser.buffer_text = True
    parser.Parse(content, True)
    return closed
