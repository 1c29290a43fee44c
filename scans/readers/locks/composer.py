"""composer.lock."""

from collections.abc import Iterator

from msgspec import Struct, field

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import from_json


class Distribution(Struct):
    type: str | None = None


class Package(Struct):
    name: str
    version: str = ""
    dist: Distribution | None = None


class Lock(Struct):
    packages: list[Package]
    development: list[Package] | None = field(default=None, name="packages-dev")


def read(data: bytes) -> Iterator[Component]:
    lock = from_json(data, Lock)
    for package in lock.packages + (lock.development or []):
        if not (package.dist and package.dist.type == "path"):
            yield purls.component("composer", package.name, package.version)
