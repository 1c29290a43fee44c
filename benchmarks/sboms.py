"""Seeded SBOMs for benchmarks, made from the packages that a feeds folder knows.

Like real ones, they share popular packages, and most of their components have no advisory at all.
"""

import json
import random
import zipfile
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

from scans.matching.ecosystems import ECOSYSTEMS

PURL_TYPES = {ecosystem: kind for kind, ecosystem in ECOSYSTEMS.items()}
# Of an SBOM's components: packages that have had an advisory, and how many of those are not up to date.
WITH_HISTORY, OUTDATED = 0.15, 0.2
QUIET_PACKAGES = 20_000
QUIET_NAMES = {"golang": "example.com/{}", "maven": "com.example/{}", "composer": "example/{}"}


def records(feeds: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for ecosystem in PURL_TYPES:
        if (path := feeds / "osv" / ecosystem / "all.zip").exists():
            with zipfile.ZipFile(path) as archive:
                yield from ((ecosystem, json.loads(archive.read(name))) for name in archive.namelist())


def known_versions(feeds: Path) -> dict[str, list[str]]:
    """Each package's purl without a version, with the versions that fixed something, oldest record first."""
    versions: dict[str, list[str]] = {}
    for ecosystem, record in sorted(records(feeds), key=lambda pair: pair[1].get("published", "")):
        for affected in record.get("affected") or ():
            package = affected.get("package", {})
            if package.get("ecosystem") != ecosystem or package["name"] in ("stdlib", "toolchain"):
                continue
            ranges = (each for each in affected.get("ranges") or () if each["type"] != "GIT")
            if fixes := [event["fixed"] for each in ranges for event in each["events"] if "fixed" in event]:
                purl = f"pkg:{PURL_TYPES[ecosystem]}/{quote(package['name'].replace(':', '/'))}"
                versions.setdefault(purl, []).append("v" * (ecosystem == "Go") + fixes[-1])
    return versions


class Catalogue:
    def __init__(self, feeds: Path, seed: int = 1) -> None:
        self.random = random.Random(seed)
        self.versions = known_versions(feeds)
        self.known = sorted(self.versions)
        self.random.shuffle(self.known)
        kinds = sorted({purl[4:].partition("/")[0] for purl in self.known})
        self.quiet = [quiet_purl(kinds[number % len(kinds)], number) for number in range(QUIET_PACKAGES)]
        self.popularity = list(
            accumulate(1 / (rank + 20) for rank in range(max(QUIET_PACKAGES, len(self.known))))
        )

    def pick(self, packages: list[str]) -> str:
        return packages[bisect(self.popularity, self.random.random() * self.popularity[len(packages) - 1])]

    def purls(self, count: int) -> list[str]:
        chosen: dict[str, None] = {}
        while len(chosen) < count:
            if self.random.random() < WITH_HISTORY:
                package = self.pick(self.known)
                history = self.versions[package]
                version = self.random.choice(history) if self.random.random() < OUTDATED else history[-1]
            else:
                package = self.pick(self.quiet)
                version = f"{'v' * ('golang' in package)}1.{int(self.random.expovariate(0.7))}.0"
            chosen[f"{package}@{quote(version)}"] = None
        return list(chosen)


def quiet_purl(kind: str, number: int) -> str:
    return f"pkg:{kind}/" + QUIET_NAMES.get(kind, "{}").format(f"example-library-{number}")


def cyclonedx(purls: list[str]) -> bytes:
    components = [
        {
            "type": "library",
            "bom-ref": purl,
            "name": purl.rpartition("@")[0].rpartition("/")[2],
            "version": purl.rpartition("@")[2],
            "purl": purl,
            "licenses": [{"license": {"id": "MIT"}}],
            "hashes": [{"alg": "SHA-256", "content": f"{number:064x}"}],
        }
        for number, purl in enumerate(purls)
    ]
    document = {"bomFormat": "CycloneDX", "specVersion": "1.5", "version": 1, "components": components}
    return json.dumps(document).encode()


def make_targets(count: int) -> list[Any]:
    """In a new tenant and project, each with someone to alert. Call it once the site has started."""
    from core.models import Membership, Participant, Project, Tenant, User
    from core.tenancy.identity import in_tenant
    from scans.models.targets import Recipient, Target

    tenant = Tenant.objects.create(key="bench", name="Bench", language="en")
    user = User.objects.create(email="manager@example.com")
    with in_tenant(tenant.pk):
        Membership.objects.create(user=user)
        project = Project.objects.create(key="bench", name="Bench")
        Participant.objects.create(project=project, user=user, role=Participant.Role.MANAGER)
        targets = Target.objects.bulk_create(
            Target(project=project, key=f"target-{number}", name=f"Target {number}")
            for number in range(count)
        )
        Recipient.objects.bulk_create(Recipient(project=project, target=each, user=user) for each in targets)
    return targets


def run_scans() -> None:
    from scans.running import run_next

    while run_next():
        pass
