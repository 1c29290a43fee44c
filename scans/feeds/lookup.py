"""What the rest of the product asks of the advisories."""

from collections.abc import Iterable
from datetime import datetime

from django.utils import timezone
from msgspec import Struct

from scans.feeds import snapshot
from scans.matching.ecosystems import ECOSYSTEMS
from scans.matching.ecosystems import package_of as package_of
from scans.matching.matches import Match, matches_of, smallest_clear
from scans.models.feeds import (
    AdvisoryName,
    KevEntry,
    loaded_osv_feeds,
    packages_touched_since,
    published_advisories,
)
from scans.problems import Problem, gettext_noop
from scans.readers.contents import Component

NO_PURL = Problem(gettext_noop("It has no purl."))
NO_VERSION = Problem(gettext_noop("It has no version."))
UNKNOWN_VERSION = Problem(gettext_noop("Its version cannot be compared with those in advisories."))
NO_GROUP = Problem(gettext_noop("Its Maven group is not given."))
NOT_MATCHED = gettext_noop("The built-in tool does not match %(type)s packages.")
NOT_LOADED = gettext_noop("No advisories are loaded for %(ecosystem)s.")


class Touched(Struct):
    packages: set[str]  # whose advisories changed; an ecosystem's first load does not list its own
    ecosystems: set[str]  # first loaded
    exploited: set[str]  # CVE ids that entered or left KEV


def current_load() -> int:
    return snapshot.current().number


def loaded_ecosystems() -> dict[str, datetime]:
    """The ecosystems that have advisories, each with their date."""
    return {name: as_of or timezone.now() for name, as_of in loaded_osv_feeds().values_list("name", "as_of")}


def match(components: Iterable[Component]) -> dict[Component, list[Match] | Problem]:
    """Each component's advisories, or why it is unchecked. The lists are shared: do not change them."""
    data = snapshot.current()
    known = data.answers.known
    answers: dict[Component, list[Match] | Problem] = {}
    packages: dict[Component, str] = {}
    for component in components:
        answer = known.get(component)
        if answer is None and (answer := obstacle(component, data.ecosystems)) is None:
            packages[component] = package_of(component)
        answers[component] = UNKNOWN_VERSION if answer is None else answer
    candidates = data.candidates(set(packages.values()))
    for component, package in packages.items():
        found = matches_of(ECOSYSTEMS[component.type], component.version, candidates[package])
        if found is not None:
            answers[component] = found
    data.answers.keep({component: answers[component] for component in packages})
    return answers


def not_clear(held: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those package keys and versions that an advisory affects, or might."""
    candidates = snapshot.current().candidates({package for package, _version in held})
    return {
        (package, version)
        for package, version in held
        if matches_of(package.partition("/")[0], version, candidates[package]) != []
    }


def obstacle(component: Component, loaded: set[str]) -> Problem | None:
    if not component.type:
        return NO_PURL
    if not (ecosystem := ECOSYSTEMS.get(component.type)):
        return Problem(NOT_MATCHED, {"type": component.type})
    if not component.version:
        return NO_VERSION
    if ecosystem == "Maven" and ":" not in component.name:
        return NO_GROUP
    return None if ecosystem in loaded else Problem(NOT_LOADED, {"ecosystem": ecosystem})


def smallest_clear_version(component: Component, at_least: str) -> str | None:
    """The smallest upgrade that no advisory of that severity or worse affects, as advisories spell it."""
    if not (ecosystem := ECOSYSTEMS.get(component.type)):
        return None
    package = package_of(component)
    candidates = snapshot.current().candidates({package})[package]
    return smallest_clear(ecosystem, component.version, candidates, at_least)


def exploited(ids: Iterable[str]) -> set[str]:
    return snapshot.current().exploited.intersection(ids)


def touched_since(load: int) -> Touched:
    return Touched(
        packages=packages_touched_since(load),
        ecosystems=set(loaded_osv_feeds().filter(first_load__gt=load).values_list("name", flat=True)),
        exploited=set(KevEntry.objects.filter(load__gt=load).values_list("cve", flat=True)),
    )


def records_named(id_: str) -> set[str]:
    """An id, typed in any case, with all its aliases."""
    prefix, hyphen, rest = id_.strip().partition("-")
    spellings = {id_.strip(), id_.strip().upper(), prefix.upper() + hyphen + rest.lower()}
    advisories = published_advisories().filter(names__name__in=spellings)
    names = AdvisoryName.objects.filter(advisory__in=advisories).values_list("name", flat=True)
    return set(names) or spellings
