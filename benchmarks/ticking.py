"""How fast the tick advances due jobs, with their rounds and reminders recorded.

Each job has one assignee and its own anchor, over every unit and three zones. Half were completed and are
reopened; the rest miss their round. Every pass starts from freshly written tables.
"""

import statistics
from argparse import ArgumentParser
from datetime import UTC, datetime, timedelta
from itertools import cycle
from zoneinfo import ZoneInfo

from benchmarks.harness import check, peak_mb, report, start_site, stopwatch

ZONES = [ZoneInfo(name) for name in ("Asia/Taipei", "Europe/Berlin", "America/New_York")]
PEOPLE = 5  # in each tenant
BATCH = 1000
TABLES = "alerts_notification", "recurrence_round", "recurrence_job_assignees", "recurrence_job"


def seed_people(tenants: int) -> list[tuple[int, int, int]]:
    """Each participant's id, tenant and project."""
    from core.models import Participant, Project, Tenant, User

    made = Tenant.objects.bulk_create(Tenant(key=f"tenant-{n}", name="Tenant") for n in range(tenants))
    projects = Project.objects.bulk_create(Project(tenant=tenant, key="main", name="Main") for tenant in made)
    users = User.objects.bulk_create(User(email=f"user{n}@example.com") for n in range(tenants * PEOPLE))
    people = Participant.objects.bulk_create(
        Participant(tenant_id=project.tenant_id, project=project, user=user)
        for user, project in zip(users, cycle(projects))
    )
    return [(person.pk, person.tenant_id, person.project_id) for person in people]


def seed_jobs(numbers: range, people: list[tuple[int, int, int]]) -> None:
    from recurrence.cadence import LENGTHS
    from recurrence.models.jobs import Job
    from recurrence.models.rounds import Round

    units, now = list(LENGTHS), datetime.now(UTC).replace(microsecond=0)
    jobs, rounds, links = [], [], []
    for n in numbers:
        person, tenant, project = people[n % len(people)]
        # Due within the last ten minutes, so that none falls due again during a long pass.
        zone, due_at, done = ZONES[n % len(ZONES)], now - timedelta(seconds=1 + n % 600), n % 2 == 1
        job = Job(pk=n + 1, tenant_id=tenant, project_id=project, key=f"job-{n}", name=f"Review {n}")
        job.repeats, job.unit, job.time_zone = True, units[n % len(units)], zone.key
        job.anchor, job.next_due_at = due_at.astimezone(zone).isoformat(), due_at
        job.status, job.run_count = "completed" if done else "processing", 1
        jobs.append(job)
        links.append(Job.assignees.through(job_id=job.pk, participant_id=person))
        rounds.append(
            Round(tenant_id=tenant, job_id=job.pk, number=2, due_at=now, started_at=now, sealed=done)
        )
        rounds[-1].status, rounds[-1].finished_at = ("completed", now) if done else ("open", None)
    Job.objects.bulk_create(jobs)
    Job.assignees.through.objects.bulk_create(links)
    Round.objects.bulk_create(rounds)


def one_pass(jobs: int, people: list[tuple[int, int, int]]) -> float:
    from django.core.management.color import no_style
    from django.db import connection

    from alerts.models.ledger import Notification
    from recurrence.advancing import advance_due_jobs
    from recurrence.models.jobs import Job
    from recurrence.models.rounds import Round

    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), TABLES, allow_cascade=True))
    for first in range(0, jobs, BATCH):
        seed_jobs(range(first, min(first + BATCH, jobs)), people)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")
    with stopwatch() as watch:
        advance_due_jobs(budget=3600)
    advanced = Job.objects.filter(run_count=2, status="processing", next_due_at__gt=datetime.now(UTC))
    check(advanced.count() == jobs, "not every job was advanced once")
    check(Round.objects.filter(number=3, status="open").count() == jobs, "rounds are missing")
    check(Round.objects.filter(status="missed").count() == (jobs + 1) // 2, "rounds were left open")
    check(Notification.objects.filter(result="pending").count() == jobs, "reminders are missing")
    return watch.seconds


def measure(jobs: int, tenants: int = 1, passes: int = 5) -> float:
    """The median rate, in jobs a second."""
    from core.tenancy.identity import system

    with system("tick"):
        people = seed_people(tenants)
        return jobs / statistics.median(one_pass(jobs, people) for _ in range(passes))


def idle_tick() -> float:
    from compliance_site.background.running import run_duty

    run_duty("tick")  # the first one imports its steps
    with stopwatch() as watch:
        check(run_duty("tick") == [], "a step of the tick broke")
    return watch.seconds


def under_row_security() -> bool:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT row_security_active('recurrence_job')")
        return bool(cursor.fetchone()[0])


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--tenants", type=int, default=1)
    parser.add_argument("--passes", type=int, default=5)
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    start_site(postgres=not options.sqlite)
    check(options.sqlite or under_row_security(), "this role bypasses row-level security")
    rate = measure(options.jobs, options.tenants, options.passes)
    work = f"{options.jobs:,} due jobs over {options.tenants:,} tenants, median of {options.passes}"
    report(work, f"{rate:,.0f} a second")
    report("An idle tick, just afterwards", f"{idle_tick() * 1000:.0f} ms")
    report("Peak memory, seeding included", f"{peak_mb()} MB")


if __name__ == "__main__":
    main()
