"""Every page and list endpoint on a site with a million ledger rows and 100,000 jobs, as admin and member."""

import argparse
import re
import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.harness import check, report, start_site, stopwatch

LIMIT_MS = 300
SHOWN = 5
# Beside each plain list: the filters that the home page links to, searches, other orders and a late page.
NARROWED = {
    "/admin/recurrence/job/": ["due=overdue", "due=upcoming", "mine=yes", "q=Review 4711", "o=1", "p=20"],
    "/admin/scans/finding/": ["attention=high", "attention=exploited", "q=CVE-2026-12345", "p=20"],
    "/admin/scans/finding/search/": ["q=CVE-2026-12345", "q=lodash"],
    "/admin/scans/run/": ["status__exact=failed", "q=App 1999"],
    "/admin/alerts/notification/": [
        *("kind__exact=all", "result__exact=failed&kind__exact=all", "kind__exact=support_end"),
        *("q=person7@example.com&kind__exact=all", "q=person7@example.com", "q=person17", "p=20"),
    ],
    "/api/v1/jobs/": ["due=overdue", "mine=true", "search=Review 4711", "ordering=name", "offset=5000"],
    "/api/v1/findings/": ["attention=high", "id=CVE-2026-12345", "package=library-5", "offset=5000"],
    "/api/v1/search/": ["q=CVE-2026-12345", "q=lodash"],
    "/api/v1/notifications/": [
        *("include_reminders=true", "result=failed", "recipient_email=person7@example.com", "offset=5000")
    ],
}
NESTED = {
    "jobs": ["runs/", "timeline/", "evidence/"],
    "projects": ["alert-notifications/", "jobs-to-stop/"],
    "targets": ["scans/"],
    "batches": ["runs/"],
    "schedules": ["history/"],
}


def addresses(browser: Any) -> Iterator[str]:
    """Each list, and the page of the first row on it."""
    from django.contrib import admin

    from core.projects.endpoints import router

    yield "/admin/"
    for model in admin.site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        if (reply := browser.get(path)).status_code == 200:
            yield path
            if browser.get(f"{path}add/").status_code == 200:
                yield f"{path}add/"
            yield from re.findall(rf'href="({path}\d+/change/)', reply.text)[:1]
    for prefix, *_ in router.registry:
        if (reply := browser.get(path := f"/api/v1/{prefix}/")).status_code == 200:
            yield path
            for row in reply.json().get("results", [])[:1]:
                yield from (f"{path}{row['uid']}/{tail}" for tail in NESTED.get(prefix, ()))
    yield from (f"{path}?{query}" for path, queries in NARROWED.items() for query in queries)


def milliseconds(browser: Any, address: str) -> float:
    times = []
    for _ in range(3):
        with stopwatch() as watch:
            reply = browser.get(address)
        check(reply.status_code == 200, f"{address} answers {reply.status_code}")
        times.append(watch.seconds * 1000)
    return statistics.median(times)


def measure() -> None:
    from django.db import connection
    from django.test import Client

    from core.models import User

    for role, email in (("an admin", "admin@example.com"), ("a member", "person7@example.com")):
        browser = Client()
        browser.force_login(User.objects.get(email=email))
        times = {address: milliseconds(browser, address) for address in addresses(browser)}
        slow = sum(time >= LIMIT_MS for time in times.values())
        figure = f"median {statistics.median(times.values()):.0f} ms, {slow} over {LIMIT_MS} ms"
        report(f"{len(times)} pages and lists as {role}, on {connection.vendor}", figure)
        for address in sorted(times, key=times.__getitem__, reverse=True)[: max(SHOWN, slow)]:
            report(f"  {address}", f"{times[address]:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    start_site(postgres=parser.parse_args().postgres, ALLOWED_HOSTS="testserver")

    from benchmarks.large_site import build

    build()
    measure()


if __name__ == "__main__":
    main()
