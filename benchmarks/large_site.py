"""One tenant after years of heavy use: the demo's data, with rows added by set-based SQL."""

from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import NOT_PROVIDED, Max
from django.utils import timezone

from alerts.models import Alert, Attempt, Case, Notification
from compliance_site.demo.sample import create_sample
from core.models import Audit, Membership, Participant, Project, Tenant, User
from core.tenancy.identity import in_tenant
from recurrence.models import Evidence, Job, Round, Schedule
from recurrence.schedules.firing import run_now
from scans.models import Batch, Finding, FindingEvent, Run, Target
from scans.running import run_next

PROJECTS, PEOPLE, TARGETS, WEEKS = 200, 400, 2_000, 50
JOBS, ROUNDS, FINDINGS, ALERTS, MESSAGES = 100_000, 300_000, 200_000, 20_000, 1_000_000
RUNS = TARGETS * WEEKS
POSTGRES = connection.vendor == "postgresql"
YEAR = 365 * 24 * 3600


class Sql(str):
    """An expression in `i`, the row's number from 0."""


def fill(model: Any, count: int, /, **given: Any) -> range:
    """Insert `count` rows and return their ids. A column that is not given takes its default."""
    uid = "lpad(to_hex(i), 32, '0')::uuid" if POSTGRES else "printf('%%032x', i)"
    given, blank, columns, values = {"uid": Sql(uid), **given}, model(), {}, []
    for field in model._meta.concrete_fields:
        if isinstance(
            value := given.get(field.name, getattr(blank, field.attname) if not field.generated else None),
            Sql,
        ):
            columns[field.column] = value
        elif field.name in given or not (
            field.primary_key or field.generated or field.db_default is not NOT_PROVIDED
        ):
            columns[field.column] = "%s"
            values.append(field.get_db_prep_save(value, connection))
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE series(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM series WHERE i < {count - 1})"
            f" INSERT INTO {model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
            f" SELECT {', '.join(columns.values())} FROM series",
            values,
        )
    last = model._base_manager.aggregate(last=Max("pk"))["last"]
    return range(last - count + 1, last + 1)


def each(ids: range, index: str = "i") -> Sql:
    return Sql(f"{ids.start} + ({index}) %% {len(ids)}")


def numbered(text: str, number: str = "i") -> Sql:
    return Sql("'{}' || ({}) || '{}'".format(text.partition("#")[0], number, text.partition("#")[2]))


def mostly(usual: str, **one_in: int) -> Sql:
    """Use primes, so that a rare value falls on every project."""
    rare = " ".join(f"WHEN i %% {period} = 0 THEN '{value}'" for value, period in one_in.items())
    return Sql(f"CASE {rare} ELSE '{usual}' END")


def spread(count: int, *, days: int = -365, index: str = "i") -> Sql:
    """Times that rise evenly over a year, which starts so many days from now."""
    start = f"{timezone.now() + timedelta(days):%Y-%m-%d %H:%M:%S}"
    seconds = f"({index}) * {YEAR // count}"
    if POSTGRES:
        return Sql(f"timestamptz '{start}Z' + {seconds} * interval '1 second'")
    return Sql(f"datetime('{start}', ({seconds}) || ' seconds')")


def add_jobs(projects: range, places: range, audits: range) -> None:
    jobs = fill(
        Job, JOBS, key=numbered("job-#"), name=numbered("Review #", "i * 7919 %% 100003"),
        project=each(projects), audit=each(audits), status=mostly("completed", processing=3, queued=101),
        repeats=True, unit="quarterly", anchor="2026-01-31T09:00:00+08:00", time_zone="Asia/Taipei",
        run_count=ROUNDS // JOBS - 1, created_at=spread(JOBS), last_run_at=spread(JOBS),
        next_due_at=spread(JOBS, days=1), overdue_at=Sql(f"CASE WHEN i %% 51 = 0 THEN {spread(JOBS)} END"),
    )  # fmt: skip
    fill(Job.assignees.through, JOBS, job=each(jobs), participant=each(places))
    rounds = fill(
        Round, ROUNDS, job=each(jobs), number=Sql(f"1 + i / {JOBS}"), sealed=True,
        status=mostly("completed", missed=53, open=7), due_at=spread(ROUNDS), started_at=spread(ROUNDS),
        finished_at=Sql(f"CASE WHEN i %% 7 > 0 OR i %% 53 = 0 THEN {spread(ROUNDS)} END"),
    )  # fmt: skip
    fill(Evidence, JOBS, round=each(rounds), kind="note", note=numbered("Checked #"), created_at=spread(JOBS))


def add_scans(projects: range) -> range:
    targets = fill(Target, TARGETS, key=numbered("app-#"), name=numbered("App #"), project=each(projects))
    runs = fill(
        Run, RUNS, target=each(targets), status=mostly("done", failed=97), sealed=True, available_at=None,
        trigger=mostly("schedule", upload=7), tool="builtin", source_name=numbered("bom-#.json"), checked=500,
        high_count=12, created_at=spread(RUNS), started_at=spread(RUNS), finished_at=spread(RUNS),
    )  # fmt: skip
    with connection.cursor() as cursor:
        latest = runs[-TARGETS] - targets.start
        cursor.execute(f"UPDATE scans_target SET last_run_id = id + {latest} WHERE id >= {targets.start}")
    batches = fill(Batch, WEEKS, source="schedule", name="Weekly", created_at=spread(WEEKS))
    fill(Batch.runs.through, RUNS, batch=each(batches, f"i / {TARGETS}"), run=each(runs))
    ids = numbered('["CVE-2026-#"]', "10000 + i %% 4999")
    findings = fill(
        Finding, FINDINGS, target=each(targets), main_id=numbered("CVE-2026-#", "10000 + i %% 4999"),
        ids=Sql(f"({ids})::jsonb") if POSTGRES else ids, versions=["1.0.0"],
        summary="A fault in a parser. " * 4,
        package=numbered("library-#", "i %% 997"), package_key=numbered("npm/library-#", "i %% 997"),
        severity=mostly("medium", critical=19, high=7, low=11), exploited=Sql("i %% 499 = 0"),
        state=mostly("open", fixed=3), found_at=spread(FINDINGS),
    )  # fmt: skip
    fill(FindingEvent, FINDINGS, finding=each(findings), run=each(runs), kind="new")
    return runs


def add_ledger(projects: range, runs: range) -> None:
    real = Alert.objects.earliest("pk")
    alerts = fill(
        Alert, ALERTS, project=each(projects), run=each(runs), finding_ids=[], facts=real.facts,
        exploited=False, awaited=False, raised_at=spread(ALERTS),
    )  # fmt: skip
    messages = fill(
        Notification, MESSAGES, project=each(projects), occurrence=numbered("round:#", "1000000 + i"),
        kind=mostly("job_reminder", scan_alert=7, support_end=5003), result=mostly("sent", failed=997),
        alert=Sql(f"CASE WHEN i %% 7 = 0 THEN {each(alerts)} END"),
        run=Sql(f"CASE WHEN i %% 7 = 0 THEN {each(runs[:ALERTS])} END"),
        recipient_email=numbered("person#@example.com", f"i %% {PEOPLE}"), recipient_label="Engineer",
        language="en", time_zone="UTC", priority=3, available_at=None, stage="due",
        facts={"job_name": "Review", "round": 2}, subject="Review is due", body="Please review. " * 20,
        created_at=spread(MESSAGES), sent_at=spread(MESSAGES),
    )  # fmt: skip
    fill(
        Attempt, MESSAGES, notification=each(messages), outcome="accepted", reply="250 OK", sealed=True,
        started_at=spread(MESSAGES), finished_at=spread(MESSAGES),
    )  # fmt: skip


def build() -> None:
    create_sample("en")
    while run_next():
        pass
    with in_tenant(Tenant.objects.get().pk):
        run_now(Schedule.objects.get(), force=True, by=None)
        with transaction.atomic():
            projects = fill(Project, PROJECTS, key=numbered("product-#"), name=numbered("Product #"))
            audits = fill(
                Audit, PROJECTS, key=numbered("audit-#"), name=numbered("Audit #"), project=each(projects)
            )
            people = fill(User, PEOPLE, email=numbered("person#@example.com"), name=numbered("Person #"))
            fill(Membership, PEOPLE, user=each(people))
            # Each person manages one project and works in three more.
            places = fill(
                Participant, PEOPLE * 4, project=each(projects), user=each(people, f"i + i / {PEOPLE}"),
                role=Sql(f"CASE WHEN i < {PEOPLE} THEN 'manager' ELSE 'member' END"),
            )  # fmt: skip
            fill(
                Case, PROJECTS, project=each(projects), owner=each(people), track="vulnerability",
                title=numbered("Report #"), aware_at=spread(PROJECTS),
            )  # fmt: skip
            add_jobs(projects, places, audits)
        with transaction.atomic():
            runs = add_scans(projects)
            add_ledger(projects, runs)
    if POSTGRES:
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have
