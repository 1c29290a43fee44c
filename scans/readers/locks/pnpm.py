"""pnpm-lock.yaml, versions 5 to 9."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Struct, field

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.locks import npm
from scans.readers.trees import from_yaml

# Keys: /name/1.0.0_peer (version 5), /name@1.0.0(peer) (6), name@1.0.0 (9). A registry may come first.
SLASHED = re.compile(r"(?:[^/@]*/)?((?:@[^/]+/)?[^/@]+)/(\d+\.[^/_(]+)(?:[_(/].*)?")
WITH_AT = re.compile(r"(?:[^/@:]*/)?((?:@[^/]+/)?[^/@]+)@([^(]++).*")


class Resolution(Struct):
    directory: str = ""
    tarball: str = ""


class Package(Struct):
    name: str = ""
    version: str = ""
    resolution: Resolution = field(default_factory=Resolution)


class Lock(Struct):
    version: str = field(name="lockfileVersion")
    packages: dict[str, Package | str] | str = ""  # an empty value is an empty string


def read(data: bytes) -> Iterator[Component]:
    documents = [document for document in from_yaml(data) if document]
    for lock in msgspec.convert(documents or [{}], list[Lock]):
        if not isinstance(lock.packages, str):
            for key, entry in lock.packages.items():
                yield from _package(key, Package() if isinstance(entry, str) else entry)


def _package(key: str, entry: Package) -> Iterator[Component]:
    match = SLASHED.fullmatch(key) or WITH_AT.fullmatch(key)
    name, source = match.groups() if match else ("", key)
    name = entry.name or name
    if entry.resolution.directory:
        return
    if key.startswith(npm.LOCAL) or source.startswith(npm.LOCAL):
        yield from npm.local(name or key, key)
    elif name:
        yield npm.package(name, entry.version or source)
    else:
        yield purls.unidentified(key, entry.version)
