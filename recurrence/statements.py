"""The tick's hand-written SQL: a fixed number of statements for a whole chunk of jobs.

The rules stay in Python, and their results reach the database as one parameter. Each statement takes its
tenant from the job and joins only along keys, so it holds on SQLite too, where there is no policy.
"""

import time
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.db import connection

from alerts.ledger import PRIORITY
from alerts.models.ledger import Kind


class Start(msgspec.Struct, omit_defaults=True):
    """A round that starts. Times are in UTC."""

    job: int
    tenant: int
    number: int
    status: str  # of the job
    skipped: int
    due_at: datetime
    next_due_at: datetime
    nudge_at: datetime | None = None
    deadline: datetime | None = None
    overdue_at: datetime | None = None


TYPES = {int: "bigint", str: "text"}
COLUMNS = {name: TYPES.get(kind, "timestamptz") for name, kind in Start.__annotations__.items()}


def sqlite_column(name: str) -> str:
    value = f"json_extract(value, '$.{name}')"
    # Django compares times on SQLite as text, so they must be spelled its way.
    return f"rtrim(replace({value}, 'T', ' '), 'Z')" if COLUMNS[name] == "timestamptz" else value


DIALECTS = {
    "postgresql": {
        "starts": f"json_to_recordset(%(starts)s) AS s({', '.join(map(' '.join, COLUMNS.items()))})",
        "uid": "(%(stamp)s || right(gen_random_uuid()::text, 21))::uuid",
        "object": "jsonb_build_object",
    },
    "sqlite": {
        "starts": f"(SELECT {', '.join(f'{sqlite_column(name)} AS {name}' for name in COLUMNS)}"
        " FROM json_each(%(starts)s)) AS s",
        "uid": "%(stamp)s || substr(lower(hex(randomblob(10))), 1, 3) || '8'"
        " || substr(lower(hex(randomblob(8))), 2)",
        "object": "json_object",
    },
}

ADVANCE = """
UPDATE recurrence_job
SET run_count = s.number - 1, status = s.status, next_due_at = s.next_due_at, last_run_at = %(now)s,
    overdue_at = s.overdue_at
FROM {starts} WHERE id = s.job
"""
CLOSE_ROUNDS = """
UPDATE recurrence_round
SET status = CASE number WHEN 1 THEN 'rolled_over' ELSE 'missed' END, finished_at = %(now)s, nudge_at = NULL
WHERE job_id IN ({jobs}) AND status = 'open'
"""
OPEN_ROUNDS = """
INSERT INTO recurrence_round (uid, tenant_id, job_id, number, due_at, started_at, skipped, nudge_at, deadline)
SELECT {uid}, tenant, job, number, due_at, %(now)s, skipped, nudge_at, deadline FROM {starts}
"""
CARRY_ANSWERS = """
INSERT INTO recurrence_answer (tenant_id, round_id, question_id, text, carried_over, answered_by, answered_at)
SELECT job.tenant_id, this.id, answer.question_id, answer.text, true, answer.answered_by, answer.answered_at
FROM recurrence_job job
JOIN recurrence_round this ON this.job_id = job.id AND this.number = job.run_count + 1
JOIN recurrence_round previous ON previous.job_id = job.id AND previous.number = job.run_count
JOIN recurrence_answer answer ON answer.round_id = previous.id
JOIN recurrence_question question ON question.id = answer.question_id AND question.position IS NOT NULL
WHERE job.id IN ({jobs})
"""
REMIND = """
INSERT INTO alerts_notification (
    uid, tenant_id, project_id, kind, occurrence, stage, priority, created_at, available_at,
    recipient_email, recipient_label, language, time_zone, facts
)
SELECT
    {uid}, job.tenant_id, job.project_id, %(kind)s, 'round:' || job.id || ':' || (job.run_count + 1),
    %(stage)s, %(priority)s, %(now)s, %(now)s,
    person.email, coalesce(nullif(person.name, ''), person.email),
    coalesce(nullif(person.language, ''), tenant.language),
    coalesce(nullif(person.time_zone, ''), tenant.time_zone),
    {object}('job', job.id, 'job_name', job.name, 'round', job.run_count + 1)
FROM recurrence_job job
JOIN core_tenant tenant ON tenant.id = job.tenant_id
{audience}
JOIN core_user person ON person.id = place.user_id AND person.is_active
WHERE job.id IN ({jobs})
RETURNING occurrence
"""
ASSIGNEES = """JOIN recurrence_job_assignees link ON link.job_id = job.id
JOIN core_participant place ON place.id = link.participant_id"""
MANAGERS = "JOIN core_participant place ON place.project_id = job.project_id AND place.role = 'manager'"
ADMINS = "JOIN core_membership place ON place.tenant_id = job.tenant_id AND place.role = 'admin'"


def execute(
    statement: str, now: datetime, jobs: Collection[int] = (), **params: Any
) -> list[tuple[Any, ...]]:
    params["now"] = connection.ops.adapt_datetimefield_value(now)
    # Version 7 uuids begin with the time, so a chunk's entries land on a few pages of their index.
    params["stamp"] = f"{time.time_ns() // 10**6:012x}7"
    with connection.cursor() as cursor:
        cursor.execute(
            statement.format(jobs=",".join(f"{job:d}" for job in jobs), **DIALECTS[connection.vendor]), params
        )
        return list(cursor.fetchall()) if cursor.description else []


def follow_keys() -> None:
    """For this transaction. With stale statistics PostgreSQL would read a whole table for each row."""
    if connection.vendor == "postgresql":
        off = (
            "jit",
            *(f"enable_{way}" for way in ("seqscan", "bitmapscan", "hashjoin", "mergejoin", "material")),
        )
        with connection.cursor() as cursor:
            cursor.execute(
                "SET LOCAL join_collapse_limit = 1;" + "".join(f"SET LOCAL {name} = off;" for name in off)
            )


def start_rounds(starts: Sequence[Start], *, unfinished: Collection[int], now: datetime) -> None:
    if unfinished:
        execute(CLOSE_ROUNDS, now, unfinished)
    rows = msgspec.json.encode(starts).decode()
    execute(ADVANCE, now, starts=rows)
    execute(OPEN_ROUNDS, now, starts=rows)


def carry_answers(jobs: Collection[int], now: datetime) -> None:
    if jobs:
        execute(CARRY_ANSWERS, now, jobs)


def insert_reminders(jobs: Collection[int], stage: str, audiences: Sequence[str], now: datetime) -> None:
    """For each job's current round, and for the first of the audiences that has anyone in it."""
    untold, kind = set(jobs), Kind.JOB_REMINDER
    fixed = {"kind": kind.value, "stage": stage, "priority": PRIORITY[kind]}
    for audience in audiences:
        if untold:
            told = execute(REMIND.replace("{audience}", audience), now, untold, **fixed)
            untold -= {int(occurrence.split(":")[1]) for (occurrence,) in told}
