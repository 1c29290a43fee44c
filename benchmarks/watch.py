"""Ten new advisories over many targets, until their alerts are recorded, against a full rescan.

The watch costs as much as the advisories touch. So it is timed on several draws of real records, published
again as new and high, and on made-up ones that each affect every holder of a package that is in use.
"""

import argparse
import io
import json
import random
import statistics
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.harness import check, manage, peak_mb, report, scratch_folder, start_site, stopwatch
from benchmarks.sboms import Catalogue, cyclonedx, make_targets, records, run_scans

ADVISORIES, DRAWS, COMPONENTS = 10, 5, 500
Affected = tuple[str, list[Any]]  # an ecosystem, and a record's `affected`


def scan_all(catalogue: Catalogue, targets: list[Any]) -> list[str]:
    """Gives the PyPI packages in use that have no advisory."""
    from core.tenancy.identity import in_tenant
    from scans.uploads import store_upload

    used: set[str] = set()
    with in_tenant(targets[0].tenant_id):
        for target in targets:
            purls = catalogue.purls(COMPONENTS)
            store_upload(target, name="bom.json", stream=io.BytesIO(cyclonedx(purls)), by=None)
            run_scans()
            used |= {purl.partition("@")[0] for purl in purls if purl.startswith("pkg:pypi/example-")}
    return sorted(purl.partition("/")[2] for purl in used)


def every_version(package: str) -> Affected:
    ranges = [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}]}]
    return "PyPI", [{"package": {"ecosystem": "PyPI", "name": package}, "ranges": ranges}]


def publish(advisories: list[Affected]) -> None:
    folder = scratch_folder()
    for ecosystem, affected in advisories:
        record = {"id": f"BENCH-{uuid4()}", "affected": affected, "database_specific": {"severity": "HIGH"}}
        (folder / "osv" / ecosystem).mkdir(parents=True, exist_ok=True)
        (folder / "osv" / ecosystem / f"{record['id']}.json").write_text(json.dumps(record))
    manage("sync_feeds", "--from", folder)


def watch(advisories: list[Affected]) -> tuple[float, int]:
    """The seconds that it takes, and the targets that it alerts."""
    from alerts.models import Notification
    from scans.models import Finding, Run
    from scans.watch import queue_touched

    publish(advisories)
    last = Run.objects.latest("pk").pk
    with stopwatch() as timed:
        queue_touched()
        run_scans()
    new = Finding.objects.filter(changed_in__gt=last, severity="high", notice=False)
    alerted = set(Notification.objects.filter(run__gt=last).values_list("run__target", flat=True))
    check(alerted >= set(new.values_list("target", flat=True)), "each new finding is alerted")
    return timed.seconds, len(alerted)


def full_rescan(targets: list[Any]) -> float:
    from scans.models import Finding, Run
    from scans.queueing import queue_runs

    with stopwatch() as timed:
        runs = queue_runs([target.pk for target in targets], trigger="schedule").values()
        run_scans()
    check(Run.objects.filter(trigger="schedule", status="done").count() == len(targets), "all are rescanned")
    check(not Finding.objects.filter(changed_in__gte=min(runs)).exists(), "the rescan finds no more")
    return timed.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--targets", type=int, default=2000)
    options = parser.parse_args()
    start_site(postgres=options.postgres)
    manage("sync_feeds", "--from", options.feeds)

    from core.tenancy.identity import system

    targets, chance = make_targets(options.targets), random.Random(1)
    in_use = scan_all(Catalogue(options.feeds), targets)
    real = [
        (ecosystem, record["affected"])
        for ecosystem, record in records(options.feeds)
        if "affected" in record
    ]
    with system("tick"):
        draws = [watch(chance.sample(real, ADVISORIES)) for _ in range(DRAWS)]
        wide = watch([every_version(package) for package in chance.sample(in_use, ADVISORIES)])
        full = full_rescan(targets)
    report(f"A full rescan of {len(targets):,} targets", f"{full:.1f} s, {peak_mb()} MB with the set-up")
    for name, (seconds, alerted) in [*(("real", draw) for draw in draws), ("made-up", wide)]:
        work = f"{ADVISORIES} {name} advisories, alerting {alerted} targets"
        report(work, f"{seconds:.2f} s, {full / seconds:.0f} times as fast")
    report(
        "The median of the real ones",
        f"{full / statistics.median(each[0] for each in draws):.0f} times as fast",
    )


if __name__ == "__main__":
    main()
