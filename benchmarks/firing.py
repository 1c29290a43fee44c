"""A schedule's firing over many targets, and the queries behind its batch's page."""

import argparse

from benchmarks.harness import check, report, start_site, stopwatch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", type=int, default=5000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    start_site(postgres=options.postgres, ALLOWED_HOSTS="testserver")

    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.utils import timezone

    from core.models import Membership, Project, Tenant, User
    from core.tenancy.identity import in_tenant, system
    from recurrence.models.schedules import Schedule
    from recurrence.schedules.firing import fire_due
    from scans.models.batches import Batch
    from scans.models.targets import Target

    for count in (10, options.targets):
        with in_tenant(Tenant.objects.create(key=f"t{count}", name="Tenant").pk):
            project = Project.objects.create(name="Project")
            Target.objects.bulk_create(Target(project=project, key=n, name=n) for n in map(str, range(count)))
            Schedule.objects.create(name="All", cron="0 2 * * 1", time_zone="UTC", next_run_at=timezone.now())
            with stopwatch() as firing, system("sweep"):
                fire_due()
            batch = Batch.objects.get()
            check(batch.runs.count() == count, "a run for each target")

            browser = Client()
            admin = Membership.objects.create(
                user=User.objects.create(email=f"{count}@example.com"), role="admin"
            )
            browser.force_login(admin.user)
            browser.get(batch.admin_url)
            with stopwatch() as page, CaptureQueriesContext(connection) as queries:
                check(browser.get(batch.admin_url).status_code == 200, "the batch's page")
        report(
            f"A firing over {count:,} targets on {connection.vendor}",
            f"{firing.seconds:.2f} s; its page {page.seconds * 1000:.0f} ms in {len(queries)} queries",
        )


if __name__ == "__main__":
    main()
