"""Each ecosystem's order of versions, as keys that sort."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from scans.matching.versions import maven, packagist, pypi, rubygems, semver
from scans.matching.versions.keys import Key

__all__ = ["Key", "Order", "order"]

Order = Callable[[str], Key | None]

MAX_LENGTH = 256
COMMIT = re.compile(r"(?!\d+(?:[ab]\d*)?$)[\da-f]{7,64}")
PARSERS: dict[str, Order] = {
    "crates.io": semver.key,
    "Go": semver.go_key,
    "Maven": maven.key,
    "npm": semver.key,
    "NuGet": semver.nuget_key,
    "Packagist": packagist.key,
    "PyPI": pypi.key,
    "RubyGems": rubygems.key,
}


@cache
def order(ecosystem: str) -> Order:
    """A function from a version to its key, or to None for a text that is no version there."""
    parse = PARSERS[ecosystem]

    @lru_cache(maxsize=16_384)
    def key(version: str) -> Key | None:
        if len(version) > MAX_LENGTH or not version.isascii() or COMMIT.fullmatch(version):
            return None
        return parse(version.strip())

    return key
