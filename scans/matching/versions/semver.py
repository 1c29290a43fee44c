"""Semantic versions, with the liberties that npm, Go and NuGet take: a `v`, and any number of parts."""

import re

from scans.matching.versions.keys import Key, release

# Old npm releases omit the hyphen (1.0.0beta); with fewer parts that would let in 1.x and commit hashes.
VERSION = re.compile(
    r"[vV]?(?P<release>\d+(?:\.\d+)*)(?:(?:-|(?<=\.\d)(?=[a-zA-Z]))(?P<pre>[\w.-]+))?(?:\+[\w.+-]*)?"
)
GO_TOOLCHAIN = re.compile(r"(?:go|v)?(1(?:\.\d+)*)(?:(beta|rc)(\d+))?(?: X:.*)?")


def key(version: str) -> Key | None:
    if not (found := VERSION.fullmatch(version)):
        return None
    if not found["pre"]:
        return (release(found["release"]), 1)
    labels = ((0, int(label)) if label.isdigit() else (1, label) for label in found["pre"].split("."))
    return (release(found["release"]), 0, *labels)


def nuget_key(version: str) -> Key | None:
    return key(version.lower())


def go_key(version: str) -> Key | None:
    """Pseudo-versions and +incompatible are plain semver. The toolchain's go1.21rc2 is 1.21.0-rc.2."""
    if found := GO_TOOLCHAIN.fullmatch(version):
        version = f"{found[1]}-{found[2]}.{found[3]}" if found[2] else found[1]
    return key(version)
