"""Gem::Version's order: any letter makes a pre-release, and a hyphen reads as `.pre.`."""

import re
from itertools import takewhile

from scans.matching.versions.keys import Key, trimmed

VERSION = re.compile(r"v?(\d+(?:\.[0-9A-Za-z]+)*(?:-[0-9A-Za-z.-]+)?)")
PARTS = re.compile(r"\d+|[A-Za-z]+")
WORD, END, NUMBER = range(3)


def key(version: str) -> Key | None:
    if not (found := VERSION.fullmatch(version)):
        return None
    parts = PARTS.findall(found[1].replace("-", ".pre."))
    numbers = [int(part) for part in takewhile(str.isdigit, parts)]
    labels = ((NUMBER, int(part)) if part.isdigit() else (WORD, part) for part in parts[len(numbers) :])
    return (trimmed(numbers), *trimmed(labels, [(NUMBER, 0)]), (END,))
