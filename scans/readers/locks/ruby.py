"""Bundler's Gemfile.lock."""

import re
from collections.abc import Iterator

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import bad_line, lines

THIRD_PARTY = {"GEM", "GIT", "PLUGIN SOURCE"}
SECTION = re.compile(r"[A-Z][A-Z ]*")
GEM = re.compile(r" {4}(\S+) \(([^\s()-]+)(?:-[^()]*)?\)!?")  # a platform may follow the version
SETTING_OR_REQUIREMENT = re.compile(r" {2}\w+:| {6}\S")


def read(data: bytes) -> Iterator[Component]:
    section = ""
    for number, line in lines(data):
        if SECTION.fullmatch(line):
            section = line
        elif not section or not line[0].isspace():
            raise bad_line(number, line)
        elif section in THIRD_PARTY and not SETTING_OR_REQUIREMENT.match(line):
            if not (gem := GEM.fullmatch(line)):
                raise bad_line(number, line)
            yield purls.component("gem", gem[1], gem[2])
