"""Gradle's lock files."""

import re
from collections.abc import Iterator

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import bad_line, lines

ENTRY = re.compile(r"([^\s:=]+:[^\s:=]+):([^\s=]+)(?:=.*)?")


def read(data: bytes) -> Iterator[Component]:
    for number, line in lines(data):
        if entry := ENTRY.fullmatch(line.strip()):
            yield purls.component("maven", entry[1], entry[2])
        elif not line.lstrip().startswith("empty="):
            raise bad_line(number, line)
