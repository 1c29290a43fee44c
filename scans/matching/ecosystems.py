"""The ecosystems that we match, and how each spells a package's name."""

import re

from scans.readers.contents import Component

ECOSYSTEMS = {
    "cargo": "crates.io",
    "composer": "Packagist",
    "gem": "RubyGems",
    "golang": "Go",
    "maven": "Maven",
    "npm": "npm",
    "nuget": "NuGet",
    "pypi": "PyPI",
}
CASELESS = {"Go", "NuGet", "Packagist"}
PYPI_SEPARATORS = re.compile(r"[-_.]+")


def package_key(ecosystem: str, name: str) -> str:
    """The name under which a component and an advisory meet."""
    if ecosystem == "PyPI":
        return PYPI_SEPARATORS.sub("-", name).lower()
    return name.lower() if ecosystem in CASELESS else name


def package_path(ecosystem: str, name: str) -> str:
    """A package's key across all ecosystems, such as PyPI/oslo-utils."""
    return f"{ecosystem}/{package_key(ecosystem, name)}"


def package_of(component: Component) -> str:
    if ecosystem := ECOSYSTEMS.get(component.type):
        return package_path(ecosystem, component.name)
    return f"{component.type}/{component.name}"
