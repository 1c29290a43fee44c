"""SBOMs read, matched and stored as real uploads and runs, against osv-scanner from the PATH."""

import argparse
import json
import shutil
import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.harness import (
    MANAGE,
    check,
    manage,
    measured,
    peak_mb,
    report,
    scratch_folder,
    start_site,
    stopwatch,
)
from benchmarks.sboms import PURL_TYPES, Catalogue, cyclonedx, make_targets, quiet_purl, records, run_scans

COMPONENTS = 500
HUGE = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--sboms", type=int, default=200)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    check(options.no_peer or shutil.which("osv-scanner"), "osv-scanner is not on the PATH")
    catalogue, folder = Catalogue(options.feeds), scratch_folder()
    files = [folder / f"{number}.cdx.json" for number in range(options.sboms)]
    for file in files:
        file.write_bytes(cyclonedx(catalogue.purls(COMPONENTS)))
    start_site(postgres=options.postgres)
    manage("sync_feeds", "--from", options.feeds)
    *targets, spare = make_targets(len(files) + 1)

    from core.tenancy.identity import in_tenant

    with in_tenant(spare.tenant_id):
        seconds = first_scans(targets, files)
        rescans(targets)
        huge_sbom(spare, catalogue)
        if not options.no_peer:
            peer(options.feeds, targets, files, seconds)


def first_scans(targets: list[Any], files: list[Path]) -> float:
    from scans.models import Finding, Run
    from scans.uploads import store_upload

    work = f"{len(files)} SBOMs of {COMPONENTS} components"
    with stopwatch() as watch:
        for target, file in zip(targets, files, strict=True):
            with file.open("rb") as stream:
                store_upload(target, name=file.name, stream=stream, by=None)
        run_scans()
    done = Run.objects.filter(status="done", checked__gte=COMPONENTS * 0.98)
    check(done.count() == len(files) and Finding.objects.exists(), "every SBOM is checked, with findings")
    figure = f"{watch.seconds:.2f} s, {Finding.objects.count()} findings, {peak_mb()} MB"
    report(f"{work}: uploaded, matched, stored and alerted on", figure)
    return watch.seconds


def rescans(targets: list[Any]) -> None:
    from scans.models import Finding, Run
    from scans.queueing import queue_runs

    with stopwatch() as watch:
        runs = queue_runs([target.pk for target in targets], trigger="schedule").values()
        run_scans()
    check(Run.objects.filter(pk__in=runs, status="done").count() == len(targets), "every rescan is done")
    check(not Finding.objects.filter(changed_in__in=runs).exists(), "a rescan rewrites no finding")
    report("The same targets scanned again, unchanged", f"{watch.seconds:.2f} s")


def huge_sbom(target: Any, catalogue: Catalogue) -> None:
    usual = catalogue.purls(HUGE // 4)
    rare = (f"{quiet_purl('pypi', HUGE + number)}@1.0.0" for number in range(HUGE - len(usual)))
    file = scratch_folder() / "huge.cdx.json"
    file.write_bytes(cyclonedx([*usual, *rare]))
    cost = measured(*MANAGE, "scan", file, "--target", target.key, "--json")
    check(json.loads(cost.output)["checked"] > HUGE * 0.98, "the large SBOM is checked")
    report(f"One SBOM of {HUGE:,} components through `scan --target`", str(cost))


def peer(feeds: Path, targets: list[Any], files: list[Path], our_seconds: float) -> None:
    from scans.models import Finding

    command = ["osv-scanner", "scan", "source", "--offline", "--no-resolve", "--no-call-analysis=all"]
    command += ["--format", "json", *(part for file in files for part in ("-L", str(file)))]
    cost = measured(*command, status=1, OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY=str(peer_database(feeds)))
    theirs = {
        (Path(result["source"]["path"]).name, vulnerability["id"])
        for result in json.loads(cost.output)["results"]
        for package in result["packages"]
        for vulnerability in package["vulnerabilities"]
    }
    names = {target.pk: file.name for target, file in zip(targets, files, strict=True)}
    found = Finding.objects.filter(target__in=targets).values_list("target_id", "ids")
    shared = len(theirs & {(names[target_id], id_) for target_id, ids in found for id_ in ids})
    check(shared >= len(theirs) * 0.98, f"we find what osv-scanner finds ({shared} of {len(theirs)})")
    figure = f"{cost}; we are {cost.seconds / our_seconds:.0f} times as fast"
    report(f"osv-scanner, storing nothing (we have {shared} of its {len(theirs)} matches)", figure)


def peer_database(feeds: Path) -> Path:
    """The same records, without those whose ecosystem has a suffix: osv-scanner crashes on them."""
    folder = scratch_folder()
    with ExitStack() as stack:
        archives = {}
        for ecosystem in PURL_TYPES:
            (path := folder / "osv-scanner" / ecosystem).mkdir(parents=True)
            archives[ecosystem] = stack.enter_context(zipfile.ZipFile(path / "all.zip", "w"))
        for ecosystem, record in records(feeds):
            named = (each.get("package", {}).get("ecosystem", "") for each in record.get("affected") or ())
            if not any(":" in name for name in named):
                archives[ecosystem].writestr(f"{record['id']}.json", json.dumps(record))
    return folder


if __name__ == "__main__":
    main()
