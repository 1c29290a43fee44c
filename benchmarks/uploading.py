"""SBOMs uploaded over HTTP to `manage.py serve`, timed until every scan is done and its alert recorded."""

import argparse
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.harness import ROOT, check, manage, report, start_site, stopwatch
from benchmarks.sboms import Catalogue, cyclonedx, make_targets

COMPONENTS = 500
PIPELINES = 4
PATIENCE_SECONDS = 600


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

    with serving() as site, in_tenant(targets[0].tenant_id):

        def upload(uid: object, sbom: bytes) -> None:
            reply = requests.post(
                f"{site}/api/v1/bom", {"project": str(uid)}, files={"bom": sbom}, headers=headers
            )
            check(reply.status_code == 200, f"an upload is accepted: {reply.text[:300]}")

        with stopwatch() as watch:
            with stopwatch() as sending, ThreadPoolExecutor(PIPELINES) as pool:
                list(pool.map(upload, (target.uid for target in targets), sboms))
            wait_until(lambda: not Run.objects.filter(finished_at=None).exists(), "the scans end")
        done = Run.objects.filter(status="done", checked__gte=COMPONENTS * 0.98)
        check(done.count() == len(sboms), "every SBOM is checked")
        alerts = Notification.objects.filter(kind="scan_alert").count()
        check(
            0 < alerts == done.exclude(critical_count=0, high_count=0).count(), "each high finding is alerted"
        )
    hourly = len(sboms) / watch.seconds * 3600
    figure = f"{hourly:,.0f} an hour ({watch.seconds:.1f} s, all accepted after {sending.seconds:.1f} s)"
    report(
        f"{len(sboms)} SBOMs of {COMPONENTS} components over HTTP, until {alerts} alerts are recorded", figure
    )


@contextmanager
def serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def answers() -> bool:
        check(server.poll() is None, "the server keeps running")
        try:
            return requests.get(f"http://127.0.0.1:{port}/api/v1/runs/").status_code == 401
        except requests.ConnectionError:
            return False

    command = [sys.executable, str(ROOT / "manage.py"), "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(answers, "the server starts")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        check(time.monotonic() < deadline, what)
        time.sleep(0.05)


if __name__ == "__main__":
    main()
