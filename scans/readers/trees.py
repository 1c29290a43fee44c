"""XML and YAML, built from their parsers' events so that depth and size are checked on the way."""

from collections.abc import Container, Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from scans.problems import Refusal, gettext_noop
from scans.readers import limits
from scans.readers.syntax import invalid, too_deep, too_many_values


class _PrunedTree:
    def __init__(self, keep: Container[str] | None) -> None:
        self.keep = keep
        self.builder = TreeBuilder()
        self.depth = self.skipping = self.kept = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > limits.MAX_DEPTH:
            raise too_deep()
        tag = name.rpartition(":")[2]
        if self.skipping or (self.keep is not None and self.depth > 1 and tag not in self.keep):
            self.skipping += 1
            return
        self.kept += 1
        if self.kept > limits.MAX_NODES:
            raise too_many_values(limits.MAX_NODES)
        self.builder.start(tag, attributes)

    def end(self, name: str) -> None:
        self.depth -= 1
        if self.skipping:
            self.skipping -= 1
        else:
            self.builder.end(name.rpartition(":")[2])

    def text(self, text: str) -> None:
        if not self.skipping and not text.isspace():
            self.builder.data(text)


def _refuse_declarations(_name: str, _system: str | None, _public: str | None, has_subset: int) -> None:
    if has_subset:
        raise Refusal(gettext_noop("XML that declares its own entities is not accepted."))


def from_xml(data: bytes, keep: Container[str] | None = None) -> Element:
    """The root element with namespaces dropped, and with only the elements in `keep` if that is given."""
    tree = _PrunedTree(keep)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_declarations
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.text
    try:
        parser.Parse(data.lstrip(), True)
    except expat.ExpatError as error:
        raise invalid("XML", error) from None
    return tree.builder.close()


def text_at(element: Element, path: str) -> str:
    return element.findtext(path, "").strip()


def from_yaml(data: bytes) -> list[Any]:
    """Every document, with scalars as strings, so that version 1.10 does not become 1.1."""
    import yaml

    stack: list[list[Any]] = [[]]
    events: Iterator[yaml.Event] = yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        for count, event in enumerate(events):
            if count > limits.MAX_NODES:
                raise too_many_values(limits.MAX_NODES)
            if isinstance(event, yaml.ScalarEvent):
                stack[-1].append(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(stack) > limits.MAX_DEPTH:
                    raise too_deep()
                stack.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = stack.pop()
                stack[-1].append(_mapping(items) if isinstance(event, yaml.MappingEndEvent) else items)
            elif isinstance(event, yaml.AliasEvent):
                raise Refusal(gettext_noop("YAML aliases are not accepted."))
    except yaml.YAMLError as error:
        raise invalid("YAML", error) from None
    return stack[0]


def _mapping(items: list[Any]) -> dict[str, Any]:
    if not all(isinstance(key, str) for key in items[::2]):
        raise invalid("YAML", "a key is not text")
    return dict(zip(items[::2], items[1::2], strict=True))
