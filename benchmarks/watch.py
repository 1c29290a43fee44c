"""Ten new advisories over many targets, until their alerts are recorded, against a full rescan."""

import argparse
import io
import json
import random
from collections import Counter
from pathlib import Path

from benchmarks.harness import check, manage, peak_mb, report, scratch_folder, start_site, stopwatch
from benchmarks.sboms import Catalogue, cyclonedx, make_targets, run_scans

ADVISORIES = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--targets", type=int, default=2000)
    parser.add_argument("--components", type=int, default=500)
    options = parser.parse_args()
    start_site(postgres=options.postgres)
    manage("sync_feeds", "--from", options.feeds)

    from alerts.models import Notification
    from core.tenancy.identity import in_tenant, system
    from scans.models import Finding, Run
    from scans.queueing import queue_runs
    from scans.uploads import store_upload
    from scans.watch import queue_touched

    catalogue, targets = Catalogue(options.feeds), make_targets(options.targets)
    holders: dict[str, set[int]] = {}
    with in_tenant(targets[0].tenant_id):
        for target in targets:
            purls = catalogue.purls(options.components)
            store_upload(target, name="bom.json", stream=io.BytesIO(cyclonedx(purls)), by=None)
            run_scans()
            for purl in purls:
                if purl.startswith("pkg:pypi/example-"):
                    holders.setdefault(purl[len("pkg:pypi/") :].partition("@")[0], set()).add(target.pk)
    # Each package that is in use is as likely as any other, so every advisory touches some target.
    packages = random.Random(1).sample(sorted(holders), ADVISORIES)
    touched = set().union(*(holders[package] for package in packages))
    manage("sync_feeds", "--from", new_advisories(packages))

    with system("tick"):
        with stopwatch() as watch:
            queue_touched()
            run_scans()
        runs = Run.objects.filter(trigger="advisory", status="done")
        check(
            Counter(runs.values_list("target_id", flat=True)) == Counter(touched), "only holders are scanned"
        )
        check(Notification.objects.filter(run__in=runs).count() == len(touched), "each of them is alerted")
        with stopwatch() as idle:
            queue_touched()
        with stopwatch() as full:
            rescans = queue_runs([target.pk for target in targets], trigger="schedule").values()
            run_scans()
        check(
            Run.objects.filter(trigger="schedule", status="done").count() == len(targets), "all are rescanned"
        )
        check(not Finding.objects.filter(changed_in__gte=min(rescans)).exists(), "the rescan finds no more")

    work = f"{ADVISORIES} new advisories that touch {len(touched)} of {len(targets):,} targets"
    report(work, f"{watch.seconds:.2f} s, {peak_mb()} MB with its set-up")
    report("A full rescan", f"{full.seconds:.1f} s, {full.seconds / watch.seconds:.0f} times the watch")
    report("The watch with nothing new", f"{idle.seconds * 1000:.1f} ms")


def new_advisories(packages: list[str]) -> Path:
    folder = scratch_folder()
    (records := folder / "osv" / "PyPI").mkdir(parents=True)
    ranges = [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "2.0"}]}]
    for number, package in enumerate(packages):
        record = {
            "id": f"BENCH-{number}",
            "affected": [{"package": {"ecosystem": "PyPI", "name": package}, "ranges": ranges}],
            "database_specific": {"severity": "HIGH"},
        }
        (records / f"BENCH-{number}.json").write_text(json.dumps(record))
    return folder


if __name__ == "__main__":
    main()
