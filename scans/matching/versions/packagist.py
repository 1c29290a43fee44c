"""Composer's order. A branch (dev-main, 2.x-dev) is no version: it does not say which commit it is at."""

import re

from scans.matching.versions.keys import Key, release

VERSION = re.compile(r"v?(\d+(?:\.\d+)*)(?!\.?\d|\.x\b)([\w.-]*)(?:\+\S+)?")
PARTS = re.compile(r"\d+|[a-z]+")
UNKNOWN, DEV, ALPHA, BETA, RC, STABLE, NUMBER, PATCH = range(8)
STABILITIES = {"dev": DEV, "a": ALPHA, "alpha": ALPHA, "b": BETA, "beta": BETA, "rc": RC}
STABILITIES |= dict.fromkeys(["p", "pl", "patch", "post"], PATCH)


def key(version: str) -> Key | None:
    if not (found := VERSION.fullmatch(version.lower())):
        return None
    labels = (
        (NUMBER, int(part)) if part.isdigit() else (STABILITIES.get(part, UNKNOWN),)
        for part in PARTS.findall(found[2])
        if part != "stable"
    )
    return (release(found[1]), *labels, (STABLE,))
