"""The lock files of Pipenv, Poetry, PDM and uv, and the standard pylock.toml."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.locks.requirements import PACKED
from scans.readers.syntax import from_json, from_toml


class Package(Struct):
    name: str
    version: str = ""
    source: dict[str, Any] = {}  # Poetry and uv
    path: str = ""  # PDM
    directory: dict[str, Any] = {}  # pylock.toml
    archive: dict[str, Any] = {}  # pylock.toml

    def local_path(self) -> str:
        source = self.source
        places = (
            source.get("url", ".") if source.get("type") in ("directory", "file") else "",
            *(source.get(kind) for kind in ("editable", "virtual", "directory", "path")),
            self.path,
            self.directory.get("path"),
            self.archive.get("path"),
        )
        return next((str(place) for place in places if place), "")


class ToolLock(Struct):
    package: list[Package]


class StandardLock(Struct):
    packages: list[Package]


class PipenvPackage(Struct):
    version: str = ""
    path: str = ""
    file: str = ""


class PipenvLock(Struct):
    default: Raw


def read_tool_lock(data: bytes) -> Iterator[Component]:
    for package in from_toml(data, ToolLock).package:
        yield from _third_party(package.name, package.version, package.local_path())


def read_pylock(data: bytes) -> Iterator[Component]:
    for package in from_toml(data, StandardLock).packages:
        yield from _third_party(package.name, package.version, package.local_path())


def read_pipenv(data: bytes) -> Iterator[Component]:
    from_json(data, PipenvLock)
    # Every section but _meta is a category of packages, and users may add their own.
    for category, section in from_json(data, dict[str, Raw]).items():
        if category != "_meta":
            for name, package in msgspec.json.decode(section, type=dict[str, PipenvPackage]).items():
                version = package.version.lstrip("=") if package.version.startswith("==") else ""
                is_remote = "://" in package.file and not package.file.startswith("file:")
                yield from _third_party(name, version, package.path or ("" if is_remote else package.file))


def _third_party(name: str, version: str, local_path: str) -> Iterator[Component]:
    """A folder is the project's own code. A packed file may be anyone's, so it shows as unchecked."""
    if not local_path:
        yield purls.component("pypi", name, version)
    elif local_path.endswith(PACKED):
        yield purls.unidentified(name, version)
