"""Writes and verifies a pack of 100,000 records, and counts a tick's queries while they are unsealed."""

import argparse
import json
from datetime import timedelta
from zipfile import ZipFile

from benchmarks.harness import MANAGE, check, measured, report, scratch_folder, start_site

BATCH = 1000
MOST_MB = 200
BODY = "Round {0} of Review access is due. Open the job to add evidence and complete it.\n" * 5


def fill(project: object, job: object, count: int) -> None:
    """Half are rounds. Half are attempts, each with a mail of its own, and so a file in the zip."""
    from django.utils import timezone

    from alerts.models.ledger import Attempt, Notification
    from recurrence.models.rounds import Round

    now = timezone.now()
    for start in range(0, count // 2, BATCH):
        times = {
            number + 2: now - timedelta(hours=number)
            for number in range(start, min(start + BATCH, count // 2))
        }
        Round.objects.bulk_create(
            Round(job=job, number=number, status="completed", due_at=at, started_at=at, finished_at=at)
            for number, at in times.items()
        )
        messages = Notification.objects.bulk_create(
            Notification(
                project=project,
                kind="job_reminder",
                occurrence=f"round:{number}",
                recipient_email="engineer@example.com",
                priority=3,
                available_at=None,
                result="sent",
                sent_at=at,
                subject=f"Review access, round {number}",
                body=BODY.format(number),
                html=BODY.format(number) * 3,
                message_id=f"<{number}@example.com>",
            )
            for number, at in times.items()
        )
        Attempt.objects.bulk_create(
            Attempt(notification=row, finished_at=row.sent_at, outcome="accepted", reply="250 OK")
            for row in messages
        )


def tick_queries() -> int:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from compliance_site.background.running import run_duty

    with CaptureQueriesContext(connection) as queries:
        check(run_duty("tick") == [], "a step of the tick broke")
    return len(queries)


def measure(work: str, *arguments: object) -> str:
    cost = measured(*MANAGE, *arguments)
    report(work, str(cost))
    check(cost.megabytes < MOST_MB, f"it took more than {MOST_MB} MB")
    return cost.output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--records", type=int, default=100_000)
    options = parser.parse_args()
    start_site(postgres=options.postgres)

    from core.models import Project, Tenant
    from core.tenancy.identity import in_tenant
    from recurrence.jobs import save_job
    from recurrence.models.jobs import Job

    count, pack = options.records // 2 * 2, scratch_folder() / "pack.zip"
    tick_queries()  # the first makes rows that later ones only update
    with in_tenant(Tenant.objects.create(key="acme", name="Acme").pk):
        project = Project.objects.create(key="router", name="Router")
        job = save_job(Job(project=project, name="Review access"), by=None)
        without = tick_queries()
        fill(project, job, count)
    report(f"Queries of a tick with no unsealed records, and with {count:,}", f"{without}, {tick_queries()}")

    measure(
        f"Seal {count:,} records, write their pack and check it", "evidence_pack", "router", "--output", pack
    )
    measure("Write and check the pack again, all being sealed", "evidence_pack", "router", "--output", pack)
    check(
        f"verifies: {count} records" in measure("Verify the pack", "verify_pack", pack), "records are missing"
    )
    with ZipFile(pack) as archive:
        check(json.loads(archive.read("manifest.json"))["length"] == count, "the chain is short")
        report("The pack", f"{len(archive.filelist):,} files, {pack.stat().st_size // 2**20} MB")


if __name__ == "__main__":
    main()
