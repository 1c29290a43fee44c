"""“Where do we have this?”: the targets that hold a vulnerability or a package."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet, prefetch_related_objects

from core.models import Membership
from core.projects.access import visible
from scans.attention import WORST_FIRST
from scans.engine.components import holdings_of
from scans.feeds.lookup import records_named
from scans.matching.ecosystems import package_of
from scans.models.findings import Finding
from scans.models.runs import Run
from scans.models.targets import Target
from scans.readers.purls import from_purl
from scans.results import with_results
from scans.triage.products import same_version

MAX_ROWS = 5000
NAME_AND_VERSION = re.compile(r"(\S+?)(?:@|==| +)(v?\d\S*)")


@dataclass
class Place:
    """One package in one target."""

    target: Target
    package: str
    versions: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # open ones, worst first

    @property
    def ships_in(self) -> list[str]:
        return [str(version) for version in self.target.versions.all()]


@dataclass
class Answer:
    places: list[Place]
    truncated: bool
    blind_spots: int  # targets that were not fully checked, and so may hold it unseen


def search(member: Membership, text: str) -> Answer:
    """`text` is any id of a vulnerability, a purl, or a package's name with an optional version."""
    text = text.strip()
    match = None if text.startswith("pkg:") else NAME_AND_VERSION.fullmatch(text)
    package, version = match.groups() if match else (text, from_purl(text).version)
    held = visible(holdings_of(package, version or None), member)
    columns = ("target_id", "component__package", "component__name", "component__version")
    holdings = list(held.order_by("target_id", "pk").values_list(*columns)[:MAX_ROWS])

    # A scanner's report gives findings and no list of components.
    keys = {key for _target, key, *_rest in holdings} | {package_of(from_purl(package))}
    about = known_as(text) | Q(package_key__in=keys) | Q(package__iexact=package)
    still_open = visible(Finding.objects.filter(about, state=Finding.State.OPEN), member)
    findings = list(still_open.order_by(*WORST_FIRST)[:MAX_ROWS])

    targets = visible(Target.objects.select_related("project"), member)
    rows = targets.in_bulk({row[0] for row in holdings} | {finding.target_id for finding in findings})
    prefetch_related_objects(list(rows.values()), "versions__system")
    places: dict[tuple[int, str], Place] = {}
    versions = defaultdict(set)
    for finding in findings:
        if meant := [each for each in finding.versions or [""] if not version or same_version(each, version)]:
            finding.target = rows[finding.target_id]
            where = finding.target_id, finding.package_key
            places.setdefault(where, Place(finding.target, finding.package)).findings.append(finding)
            versions[where].update(meant)
    for target_id, key, name, held_version in holdings:
        places.setdefault((target_id, key), Place(rows[target_id], name))
        versions[target_id, key].add(held_version)
    for where, place in places.items():
        place.versions = sorted(versions[where] - {""})
    return Answer(list(places.values()), MAX_ROWS in (len(holdings), len(findings)), blind_spots(targets))


def known_as(id_: str) -> Q:
    """Findings with this id or any of its aliases."""
    # SQLite cannot look inside a JSON list, so both databases search its text.
    names = {id_, *records_named(id_)}
    return Q.create([("ids__icontains", json.dumps(name)) for name in sorted(names)], Q.OR)


def blind_spots(targets: QuerySet[Target]) -> int:
    doubtful = Q(last_run=None) | Q(listing=None) | Q(last_run__partial=True) | Q(last_run__unchecked__gt=0)
    return with_results(targets).filter(doubtful | Q(newest_status=Run.Status.FAILED)).count()
