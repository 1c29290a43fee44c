"""PEP 440 versions, after the legacy ones that predate it, as setuptools and OSV order them."""

import re

from packaging.version import InvalidVersion, Version

from scans.matching.versions.keys import Key, trimmed

LEGACY = re.compile(r"(?=.*\d)\w[\w.+~: -]*(?<!\+)")
LEGACY_PARTS = re.compile(r"\d+|[a-z]+|[^\da-z.]+")
# Spelt so that they sort as text: dev, then the letters before "final", then the rest.
SPELLINGS = {"dev": "@", "pre": "c", "preview": "c", "rc": "c", "-": "final-"}
ZERO = "0" * 20


def key(version: str) -> Key | None:
    try:
        return (1, Version(version))
    except InvalidVersion:
        return (0, legacy_parts(version)) if LEGACY.fullmatch(version) else None


def is_legacy(key: Key) -> bool:
    return not key[0]


def modernised(event: dict[str, str]) -> dict[str, str]:
    """A range that ends at 2.6.0-NA means 2.6.0. As a legacy version it would end before every release."""
    version = event.get("last_affected", "")
    release = re.match(r"\d+(\.\d+)+", version)
    return {**event, "last_affected": release[0]} if release and is_legacy(key(version) or (0,)) else event


def legacy_parts(version: str) -> tuple[str, ...]:
    parts: tuple[str, ...] = ()
    for part in [*LEGACY_PARTS.findall(version.lower()), "final"]:
        if part.isdigit():
            parts += (part.zfill(len(ZERO)),)
            continue
        word = "*" + SPELLINGS.get(part, part)
        if word < "*final":
            parts = trimmed(parts, ["*final-"])
        parts = (*trimmed(parts, [ZERO]), word)
    return parts
