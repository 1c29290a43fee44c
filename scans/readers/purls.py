"""Components from package URLs and from names. Every component of every scan passes through here."""

import re
from functools import lru_cache
from urllib.parse import quote, unquote

from msgspec.structs import replace

from scans.readers.contents import Component
from scans.readers.limits import MAX_NAME_LENGTH

# The last @ starts the version, unless it opens a path segment as npm's scopes do.
PURL = re.compile(r"pkg:/*+([a-z][a-z0-9.+-]*+)/++([^?#][^?#@]*+(?:(?<=/)@[^?#@]*+)?)(?:@([^?#]*))?", re.I)
NEEDS_QUOTING = re.compile(r"[^A-Za-z0-9._~/:-]").search
LOWER_CASE = {"pypi", "composer", "github", "bitbucket", "hex"}
DISTRIBUTIONS = {"deb", "rpm", "apk", "alpm"}  # their namespace is the vendor, and no part of the name
NO_VERSION = {"NOASSERTION", "NONE", "UNKNOWN", "unknown", "(devel)"}


@lru_cache(maxsize=32_768)
def from_purl(text: str) -> Component:
    """The package that a purl names. Text that is no purl gives a component without one."""
    match = PURL.match(text.strip())
    if not match:
        return unidentified(text)
    kind, path, version = match.groups("")
    if "%" in text:
        path, version = unquote(path), unquote(version)
    return _assemble(kind.lower(), path.strip("/"), version)


def component(type: str, name: str, version: str) -> Component:
    """A package by its ecosystem's name for it. Without a version it has no purl."""
    if type == "pypi":
        name = re.sub(r"[-_.]+", "-", name)
    found = _assemble(type, name.replace(":", "/") if type == "maven" else name, version)
    return found if found.version else replace(found, purl="")


def unidentified(name: str, version: str = "") -> Component:
    return Component("", _storable(name), "" if version in NO_VERSION else _storable(version), "")


def listed(purl: str | None, name: str, version: str | None) -> Component:
    """An SBOM's entry: its purl decides, and its other fields fill in what that lacks."""
    if not purl or not (found := from_purl(purl)).purl:
        return unidentified(name or purl or "", version or "")
    if not found.version and version and version not in NO_VERSION:
        found = replace(found, version=_storable(version))
    # Syft moves the end of a long Go module path into the purl's subpath.
    if "#" in purl and found.type == "golang" and name == f"{found.name}/{purl.partition('#')[2]}":
        found = replace(found, name=_storable(name))
    return found


def reported(purl: str | None, type: str, name: str, version: str) -> Component:
    """A scanner's package, under the name that the scanner shows unless the purl only adds a group."""
    if not purl and not type:
        return unidentified(name, version)
    found = listed(purl, name, version) if purl else component(type, name, version)
    if not found.name.endswith(name.strip()) and not name.startswith("pkg:"):
        found = replace(found, name=_storable(name))
    # An operating system's purl leaves out the epoch.
    return replace(found, version=_storable(version)) if version and found.type in DISTRIBUTIONS else found


def _assemble(kind: str, path: str, version: str) -> Component:
    path, version = path.strip(), version.strip()
    if kind in LOWER_CASE:
        path = path.lower().replace("_", "-") if kind == "pypi" else path.lower()
    name = path
    if kind == "maven":
        name = path.replace("/", ":")
    elif kind in DISTRIBUTIONS:
        name = path.rpartition("/")[2]
    both = path + version
    if NEEDS_QUOTING(both):
        purl = f"pkg:{kind}/{quote(path, '/:', errors='replace')}@{quote(version, ':', errors='replace')}"
    else:
        purl = f"pkg:{kind}/{path}@{version}"
    # No advisory can match a Maven artifact without its group, so it must not count as checked.
    if (
        not path
        or len(purl) > MAX_NAME_LENGTH
        or not both.isprintable()
        or (kind == "maven" and ":" not in name)
    ):
        return unidentified(name, version)
    return Component(kind, name, "" if version in NO_VERSION else version, purl if version else purl[:-1])


def _storable(text: str) -> str:
    return text[:MAX_NAME_LENGTH].replace("\0", "\ufffd").strip()
