"""pom.xml: the direct dependencies, as far as this one file resolves them."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from scans.problems import Problem, Refusal, gettext_noop
from scans.readers import purls
from scans.readers.contents import Component
from scans.readers.limits import MAX_NAME_LENGTH
from scans.readers.trees import from_xml, text_at

DIRECT_ONLY = gettext_noop("A pom.xml lists only direct dependencies. Scan an SBOM of the build.")
PROPERTY = re.compile(r"\$\{([^${}]+)\}")
ONE_VERSION = re.compile(r"(?!LATEST$|RELEASE$)([^\s$\[\](),]+)|\[([^\s$\[\](),]+)\]")
PROPERTY_DEPTH = 10


def read(data: bytes) -> Iterator[Component | Problem]:
    project = from_xml(data)
    if project.tag != "project":
        raise Refusal(gettext_noop("It is not a Maven project file."))
    properties = _properties(project)
    managed = dict(_dependencies(project, "dependencyManagement/", properties))
    for scope in (project, *project.iterfind("profiles/profile")):
        values = ChainMap(_declared(scope), properties)
        for name, version in _dependencies(scope, "", values):
            exact = ONE_VERSION.fullmatch(version or managed.get(name, ""))
            if "${" in name:
                yield purls.unidentified(name, version)
            else:
                yield purls.component("maven", name, (exact[1] or exact[2]) if exact else "")
    yield Problem(DIRECT_ONLY)


def _declared(scope: Element) -> dict[str, str]:
    return {element.tag: (element.text or "").strip() for element in scope.iterfind("properties/*")}


def _properties(project: Element) -> dict[str, str]:
    properties = _declared(project)
    for field in ("groupId", "artifactId", "version"):
        inherited = text_at(project, f"parent/{field}")
        for prefix in ("project.", "pom.", ""):
            if own := text_at(project, field) or inherited:
                properties.setdefault(prefix + field, own)
            if inherited:
                properties.setdefault(f"{prefix}parent.{field}", inherited)
    return properties


def _dependencies(scope: Element, under: str, properties: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for dependency in scope.iterfind(f"{under}dependencies/dependency"):
        group, artifact, version = (
            _expand(text_at(dependency, field), properties) for field in ("groupId", "artifactId", "version")
        )
        yield f"{group}:{artifact}", version


def _expand(text: str, properties: Mapping[str, str]) -> str:
    for _ in range(PROPERTY_DEPTH):
        if len(text) > MAX_NAME_LENGTH:
            break
        text = PROPERTY.sub(lambda match: properties.get(match[1], match[0])[: MAX_NAME_LENGTH + 1], text)
    return text
