"""The reader for each format."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from scans.problems import Problem
from scans.readers import limits
from scans.readers.contents import Component, Document
from scans.readers.locks import (
    cargo,
    composer,
    go,
    gradle,
    maven,
    npm,
    nuget,
    pnpm,
    python,
    requirements,
    ruby,
    yarn,
)
from scans.readers.reports import grype, osv_scanner, sarif, trivy
from scans.readers.sboms import cyclonedx, cyclonedx_xml, spdx2, spdx3

# A lock file's reader yields its components, and a problem for whatever it cannot list.
LOCK_READERS: dict[str, Callable[[bytes], Iterable[Component | Problem]]] = {
    "package-lock.json": npm.read,
    "yarn.lock": yarn.read,
    "pnpm-lock.yaml": pnpm.read,
    "requirements.txt": requirements.read,
    "Pipfile.lock": python.read_pipenv,
    "poetry.lock": python.read_tool_lock,
    "pdm.lock": python.read_tool_lock,
    "uv.lock": python.read_tool_lock,
    "pylock.toml": python.read_pylock,
    "Cargo.lock": cargo.read,
    "go.mod": go.read,
    "gradle.lockfile": gradle.read,
    "pom.xml": maven.read,
    "packages.lock.json": nuget.read,
    "composer.lock": composer.read,
    "Gemfile.lock": ruby.read,
}
DOCUMENT_READERS: dict[str, Callable[[bytes], Document]] = {
    "cyclonedx": cyclonedx.read,
    "cyclonedx-xml": cyclonedx_xml.read,
    "spdx": spdx2.read_json,
    "spdx-wrapped": spdx2.read_wrapped,
    "spdx-tag-value": spdx2.read_tag_value,
    "spdx3": spdx3.read,
    "trivy": trivy.read,
    "grype": grype.read,
    "osv-scanner": osv_scanner.read,
    "sarif": sarif.read,
}


def read_document(path: str, format: str, data: bytes) -> Document:
    document = _read_lock(format, data) if format in LOCK_READERS else DOCUMENT_READERS[format](data)
    limits.check_entries(len(document.components) + len(document.results or ()))
    document.path = path
    document.components = list(dict.fromkeys(document.components))
    document.gaps = [replace(gap, path=path) for gap in document.gaps]
    return document


def _read_lock(format: str, data: bytes) -> Document:
    if not format.endswith((".json", ".xml")):
        limits.check_size(len(data), limits.MAX_TEXT_BYTES)
    document = Document("", format)
    for entry in limits.capped(LOCK_READERS[format](data)):
        if isinstance(entry, Problem):
            document.gaps.append(entry)
        else:
            document.components.append(entry)
    return document
