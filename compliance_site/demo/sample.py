"""The demo's data. The advisories are short records of public facts, not a feed."""

import io
import json
import tempfile
from datetime import timedelta
from pathlib import Path
from string import Template
from typing import Any

from django.db import transaction
from django.utils import timezone

from alerts.cases.keeping import open_case
from alerts.models.cases import Case
from compliance_site.apply.reading import read_plan
from compliance_site.apply.tenants import apply_plan
from compliance_site.first_admin import FIRST_ADDRESS
from core.models import Project, Tenant, User
from core.tenancy.identity import in_tenant
from scans.feeds.loading import load_folder
from scans.models.targets import Target
from scans.uploads import store_upload

LOG4J = "org.apache.logging.log4j:log4j-core"
# id, CVE, ecosystem, package, introduced, fixed, severity, summary
ADVISORIES = [
    ("GHSA-jfh8-c2jp-5v3q", "CVE-2021-44228", "Maven", LOG4J, "2.13.0", "2.15.0", "CRITICAL",
     "A logged string can load remote code"),
    ("GHSA-8q59-q68h-6hv4", "CVE-2020-14343", "PyPI", "pyyaml", "0", "5.4", "CRITICAL",
     "Loading untrusted YAML can run code"),
    ("GHSA-j8r2-6x86-q33q", "CVE-2023-32681", "PyPI", "requests", "2.3.0", "2.31.0", "MODERATE",
     "A redirect leaks proxy credentials"),
    ("GHSA-35jh-r3h4-6jhm", "CVE-2021-23337", "npm", "lodash", "0", "4.17.21", "HIGH",
     "A template option can inject commands"),
]  # fmt: skip
EXPLOITED = [{"cveID": "CVE-2021-44228", "dateAdded": "2021-12-10"}]
COMPONENTS = {
    "firmware": [
        "maven/org.apache.logging.log4j/log4j-core@2.14.1",
        "pypi/pyyaml@5.3.1",
        "pypi/requests@2.28.0",
    ],
    "console": ["npm/lodash@4.17.20", "npm/ms@2.1.3"],
}


def osv_record(id: str, cve: str, ecosystem: str, name: str, *rest: str) -> dict[str, Any]:
    introduced, fixed, severity, summary = rest
    span = {"type": "ECOSYSTEM", "events": [{"introduced": introduced}, {"fixed": fixed}]}
    return {
        "id": id,
        "modified": timezone.now().isoformat(),
        "aliases": [cve],
        "summary": summary,
        "affected": [{"package": {"ecosystem": ecosystem, "name": name}, "ranges": [span]}],
        "database_specific": {"severity": severity},
    }


def load_advisories(folder: Path) -> None:
    for advisory in ADVISORIES:
        path = folder / "osv" / advisory[2] / f"{advisory[0]}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(osv_record(*advisory)))
    (folder / "known_exploited_vulnerabilities.json").write_text(json.dumps({"vulnerabilities": EXPLOITED}))
    load_folder(folder)


def sbom(purls: list[str]) -> io.BytesIO:
    components = [{"type": "library", "name": purl, "purl": f"pkg:{purl}"} for purl in purls]
    return io.BytesIO(
        json.dumps({"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components}).encode()
    )


def create_sample(language: str) -> None:
    offsets = {"yesterday": -1, "in_5_days": 5, "in_28_days": 28, "in_200_days": 200}
    dates = {name: timezone.localdate() + timedelta(days) for name, days in offsets.items()}
    template = Template(Path(__file__).with_name("sample.yaml").read_text())
    with tempfile.TemporaryDirectory() as folder:
        load_advisories(Path(folder))
        (file := Path(folder, "sample.yaml")).write_text(template.substitute(dates, language=language))
        plan = read_plan(file)
    with transaction.atomic():
        apply_plan(plan, tenant_key=None)
        with in_tenant(Tenant.objects.get().pk):
            for target in Target.objects.all():
                store_upload(
                    target, name=f"{target.key}.cdx.json", stream=sbom(COMPONENTS[target.key]), by=None
                )
            open_drill()


def open_drill() -> None:
    admin = User.objects.get(email=FIRST_ADDRESS)
    drill = Case(
        project=Project.objects.get(),
        title="Log4Shell is exploited in Gateway 2.1",
        drill=True,
        aware_at=timezone.now() - timedelta(hours=7),
    )
    open_case(drill, by=admin)
