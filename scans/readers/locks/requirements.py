"""pip's requirements files."""

import re
from collections.abc import Iterator

from scans.problems import Problem, gettext_noop
from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import bad_line, excerpt, lines

MISSING_INCLUDE = gettext_noop("Line %(line)s includes %(file)s, which was not found or not read.")
UNPINNED = gettext_noop("Line %(line)s does not pin one version: %(text)s")

INCLUDE = re.compile(r"(?:-r|--requirement)[ \t=]*(.+)")
EDITABLE = re.compile(r"(?:-e|--editable)[ \t=]*")
OPTION = re.compile(r"--[a-z]|-[cifZ]")
REQUIREMENT = re.compile(
    r"(?P<name>[A-Za-z0-9][A-Za-z0-9._-]*+)\s*+(?:\[[^\]]*+\]\s*+)?"
    r"(?:@\s*+(?P<url>\S.*)|\(?(?P<clauses>(?:\s*+(?:[=~!<>]==?|[<>])\s*+[\w.*+!-]++\s*+,?)*+)\)?\s*+(?:;.*)?)"
)
PIN = re.compile(r"===?\s*([\w.+!-]+)\s*(?:,|$)")
WHEEL = re.compile(r"(?:^|/)([\w.]+)-(\d[\w.+!]*)-[\w.-]+\.whl(?:$|[#?\s])")
EGG = re.compile(r"[#&]egg=([\w.-]+)")
PACKED = (".whl", ".zip", ".gz", ".tgz", ".bz2")


def read(data: bytes) -> Iterator[Component | Problem]:
    for number, line in _logical_lines(data):
        if include := INCLUDE.match(line):
            file = excerpt(include[1].strip("\"'").replace("\\", "/"))
            yield Problem(MISSING_INCLUDE, {"line": number, "file": file})
        elif editable := EDITABLE.match(line):
            yield from _requirement(number, line[editable.end() :].strip("\"'"), editable=True)
        elif not OPTION.match(line):
            yield from _requirement(number, re.split(r"\s(?:--[a-z]|-C)", line, maxsplit=1)[0].strip())


def _logical_lines(data: bytes) -> Iterator[tuple[int, str]]:
    start, parts = 0, list[str]()
    for number, line in lines(data):
        if parts and number > start + len(parts):  # an empty line or a comment ended it
            yield start, "".join(parts).strip()
            parts = []
        start = start if parts else number
        line = re.split(r"\s#", line, maxsplit=1)[0].rstrip()
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            yield start, "".join(parts).strip()
            parts = []
    if parts:
        yield start, "".join(parts).strip()


def _requirement(number: int, text: str, editable: bool = False) -> Iterator[Component | Problem]:
    match = None if editable or ("@" not in text and text.endswith(PACKED)) else REQUIREMENT.fullmatch(text)
    if match and not match["url"]:
        pin = PIN.search(match["clauses"])
        name, version = match["name"], pin[1] if pin else ""
    elif wheel := WHEEL.search(text):
        name, version = wheel.groups()
    else:
        location = match["url"] if match else text
        is_remote = "://" in location and not location.startswith("file:")
        if not is_remote and not location.endswith(PACKED):
            if not editable and not re.match(r"[.~/$]|file:|[\w.-]+[/\\]", location):
                yield bad_line(number, text).problem
            return  # a folder: the project's own code
        egg = EGG.search(text)
        name, version = match["name"] if match else egg[1] if egg else "", ""
    yield purls.component("pypi", name, version) if name else purls.unidentified(excerpt(text))
    if not version:
        yield Problem(UNPINNED, {"line": number, "text": excerpt(text)})
