"""NuGet's packages.lock.json."""

from collections.abc import Iterator

from msgspec import Struct

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import from_json


class Package(Struct):
    type: str = ""
    resolved: str | None = None


class Lock(Struct):
    dependencies: dict[str, dict[str, Package]]  # by target framework, then by name


def read(data: bytes) -> Iterator[Component]:
    for packages in from_json(data, Lock).dependencies.values():
        for name, package in packages.items():
            if package.type != "Project":
                yield purls.component("nuget", name, package.resolved or "")
