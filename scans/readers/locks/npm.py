"""package-lock.json and npm-shrinkwrap.json, versions 1 to 3."""

from collections.abc import Iterator

from msgspec import Struct, field

from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.syntax import from_json

LOCAL = ("file:", "link:", "portal:", "workspace:")
PACKED = (".tgz", ".tar.gz", ".tar")


class Package(Struct):
    name: str | None = None
    version: str | None = None
    link: bool = False


class Dependency(Struct):
    version: str = ""
    dependencies: "dict[str, Dependency] | None" = None


class Lock(Struct):
    version: float | str = field(name="lockfileVersion")
    packages: dict[str, Package] | None = None
    dependencies: dict[str, Dependency] | None = None


def split(descriptor: str) -> tuple[str, str]:
    """`@scope/name@rest` as its name and the rest."""
    name, _, rest = descriptor[1:].partition("@")
    return descriptor[:1] + name, rest


def package(name: str, version: str) -> Component:
    """Where a URL or a commit stands in place of the version, the version is unknown."""
    return purls.component("npm", name, version if version[:1].isdigit() and "/" not in version else "")


def local(name: str, location: str) -> Iterator[Component]:
    """A folder is the project's own code. A packed file may be anyone's, so it shows as unchecked."""
    if any(suffix in location for suffix in PACKED):
        yield purls.unidentified(name)


def read(data: bytes) -> Iterator[Component]:
    lock = from_json(data, Lock)
    if lock.packages is None:
        yield from _version_1(lock.dependencies or {})
        return
    for path, entry in lock.packages.items():
        _, installed, folder = path.rpartition("node_modules/")
        if installed and not entry.link:
            yield package(entry.name or folder, entry.version or "")


def _version_1(dependencies: dict[str, Dependency]) -> Iterator[Component]:
    for name, entry in dependencies.items():
        if entry.version.startswith("npm:"):
            yield package(*split(entry.version.removeprefix("npm:")))
        elif entry.version.startswith(LOCAL):
            yield from local(name, entry.version)
        else:
            yield package(name, entry.version)
        yield from _version_1(entry.dependencies or {})
