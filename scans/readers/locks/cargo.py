"""Cargo.lock."""

from collections.abc import Iterator

from msgspec import Struct

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import from_toml


class Package(Struct):
    name: str
    version: str = ""
    source: str = ""  # none for the workspace's own crates


class Lock(Struct):
    package: list[Package]


def read(data: bytes) -> Iterator[Component]:
    for package in from_toml(data, Lock).package:
        if package.source:
            yield purls.component("cargo", package.name, package.version)
