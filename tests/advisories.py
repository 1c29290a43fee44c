"""Small OSV records, and ways to load them through the real loader."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from scans.feeds.loading import load_folder
from scans.feeds.sources import KEV_FILE
from scans.models.feeds import KevEntry


def advisory(
    id, package, *, ecosystem="PyPI", introduced="0", fixed=None, severity="HIGH", aliases=(), **extra
):
    """`severity` is a label, a CVSS vector, or None for unrated. `extra` sets fields such as `withdrawn`."""
    events = [{"introduced": introduced}, *([{"fixed": fixed}] if fixed else [])]
    affected = {
        "package": {"ecosystem": ecosystem, "name": package},
        "ranges": [{"type": "ECOSYSTEM", "events": events}],
    }
    record = {"id": id, "summary": f"A flaw in {package}", "aliases": list(aliases), "affected": [affected]}
    if severity and "/" in severity:
        record["severity"] = [{"type": "CVSS_V3", "score": severity}]
    elif severity:
        record["database_specific"] = {"severity": severity}
    return record | extra


def load(*records):
    """Add records, or replace those with the same id."""
    files = {
        f"osv/{affected['package']['ecosystem'].partition(':')[0]}/{record['id']}.json": record
        for record in records
        for affected in record["affected"]
    }
    load_files(files)


def load_kev(*cves):
    """Add CVE ids to those known to be exploited."""
    load_files(
        {KEV_FILE: catalogue(*cves, *KevEntry.objects.filter(listed=True).values_list("cve", flat=True))}
    )


def catalogue(*cves):
    return {"vulnerabilities": [{"cveID": cve, "dateAdded": "2026-01-05"} for cve in cves]}


def load_files(files):
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content))
        assert [problem.say() for outcome in load_folder(folder) for problem in outcome.problems] == []
