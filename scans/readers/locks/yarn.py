"""yarn.lock. Version 1 is not YAML, but it and later versions share the few lines that matter."""

import re
from collections.abc import Iterator

from scans.readers.contents import Component
from scans.readers.locks import npm
from scans.readers.syntax import bad_line, lines

FIELD = re.compile(r'[ :]+"?(version|resolution|resolved)"?:? +"?([^"]*)"?')
ALIAS = re.compile(r"npm:((?:@[^/@]+/)?[^@/]+)(@)?")


def read(data: bytes) -> Iterator[Component]:
    for descriptor, fields in _entries(data):
        name, source = npm.split(fields.get("resolution", descriptor))
        # With no range after it, `npm:word` is an alias only if the tarball's address says so.
        alias = ALIAS.match(source)
        if alias and (alias[2] or f"/{alias[1]}/-/" in fields.get("resolved", "")):
            name = alias[1]
        if source.startswith((*npm.LOCAL, "./", "../", "/")):
            yield from npm.local(name, source)
        elif name != "__metadata":
            yield npm.package(name, fields.get("version", ""))


def _entries(data: bytes) -> Iterator[tuple[str, dict[str, str]]]:
    descriptor, indent = "", 0
    fields: dict[str, str] = {}
    for number, line in lines(data):
        # YAML writes a very long key as "? key", and starts its value with ": ".
        depth = len(line) - len(line.lstrip(" :"))
        if depth and descriptor:
            indent = indent or depth
            if depth == indent and (field := FIELD.fullmatch(line)):
                fields[field[1]] = field[2]
        elif not depth and (line.endswith(":") or line.startswith("? ")):
            if descriptor:
                yield descriptor, fields
            descriptor, indent, fields = line.removeprefix("? ").split(",")[0].strip('":'), 0, {}
        else:
            raise bad_line(number, line)
    if descriptor:
        yield descriptor, fields
