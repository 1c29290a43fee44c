"""SBOMs uploaded over HTTP to `manage.py serve`, timed until every scan is done and its alert recorded."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests

from benchmarks.harness import check, manage, peak_mb, report, start_site, stopwatch
from benchmarks.sboms import Catalogue, cyclonedx, make_targets
from benchmarks.server import serving, wait_until

COMPONENTS = 500
PIPELINES = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", type=Path, help="a folder that `sync_feeds --from` can load")
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--sboms", type=int, default=200)
    options = parser.parse_args()
    catalogue = Catalogue(options.feeds)
    sboms = [cyclonedx(catalogue.purls(COMPONENTS)) for _ in range(options.sboms)]
    start_site(postgres=options.postgres)
    manage("sync_feeds", "--from", options.feeds)
    targets = make_targets(len(sboms))
    headers = {"X-Api-Key": manage("api_key", "manager@example.com").strip()}

    from alerts.models import Notification
    from core.tenancy.identity import in_tenant
    from scans.models import Run

    with serving() as (site, pid), in_tenant(targets[0].tenant_id):

        def upload(uid: object, sbom: bytes) -> None:
            reply = requests.post(
                f"{site}/api/v1/bom", {"project": str(uid)}, files={"bom": sbom}, headers=headers
            )
            check(reply.status_code == 200, f"an upload is accepted: {reply.text[:300]}")

        with stopwatch() as watch:
            with ThreadPoolExecutor(PIPELINES) as pool:
                list(pool.map(upload, (target.uid for target in targets), sboms))
            wait_until(lambda: not Run.objects.filter(finished_at=None).exists(), "the scans end")
        megabytes = peak_mb(pid)
        done = Run.objects.filter(status="done", checked__gte=COMPONENTS * 0.98)
        check(done.count() == len(sboms), "every SBOM is checked")
        alerts = Notification.objects.filter(kind="scan_alert").count()
        check(
            0 < alerts == done.exclude(critical_count=0, high_count=0).count(), "each high finding is alerted"
        )
    hourly = len(sboms) / watch.seconds * 3600
    figure = f"{hourly:,.0f} an hour ({watch.seconds:.1f} s), {megabytes} MB"
    report(
        f"{len(sboms)} SBOMs of {COMPONENTS} components over HTTP, until {alerts} alerts are recorded", figure
    )


if __name__ == "__main__":
    main()
