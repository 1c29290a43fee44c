"""The tick against other schedulers, on one PostgreSQL server. Needs the packages in peers.txt.

Each peer gets jobs that are already due, and is timed only while it fires them and stores their new state.
None records a round or a reminder, and none has row-level security, so each does less than we do.
"""

import asyncio
import logging
import threading
from argparse import ArgumentParser
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context

from benchmarks import ticking
from benchmarks.harness import check, peak_mb, report, scratch_database, start_site, stopwatch

Peer = Callable[[int, str], float]  # from a number of jobs and an empty database's URL, to seconds
fired: list[int] = []

PLAIN_TABLES = """
CREATE TABLE job (id bigint PRIMARY KEY, run_count int, next_due_at timestamptz);
CREATE INDEX ON job (next_due_at);
CREATE TABLE round (id bigserial PRIMARY KEY, job bigint REFERENCES job, number int, UNIQUE (job, number));
CREATE TABLE reminder (
    id bigserial PRIMARY KEY, round bigint REFERENCES round, email text, UNIQUE (round, email)
);
"""
PLAIN_TICK = """
WITH moved AS (
    UPDATE job SET run_count = run_count + 1, next_due_at = next_due_at + interval '1 day'
    WHERE next_due_at <= now() RETURNING id, run_count
), begun AS (INSERT INTO round (job, number) SELECT id, run_count + 1 FROM moved RETURNING id)
INSERT INTO reminder (round, email) SELECT id, 'engineer@example.com' FROM begun
"""


def fire(number: int = 0, timestamp: int = 0) -> None:
    fired.append(number)


def apscheduler(jobs: int, database: str) -> float:
    """With the executor that calls the job in place, which is its fastest."""
    from apscheduler.events import EVENT_JOB_SUBMITTED
    from apscheduler.executors.debug import DebugExecutor
    from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
    from apscheduler.schedulers.background import BackgroundScheduler

    store = SQLAlchemyJobStore("postgresql+psycopg://" + database.partition("://")[2])
    scheduler = BackgroundScheduler(jobstores={"default": store}, executors={"default": DebugExecutor()})
    scheduler.start(paused=True)
    due_at = datetime.now(UTC) - timedelta(minutes=1)
    for number in range(jobs):
        scheduler.add_job(fire, "interval", [number], days=1, next_run_time=due_at, misfire_grace_time=None)
    fired.clear()
    done = threading.Event()
    # It sends these events only once it has stored every job's next time.
    scheduler.add_listener(lambda event: done.set(), EVENT_JOB_SUBMITTED)
    with stopwatch() as watch:
        scheduler.resume()
        done.wait()
    check(len(fired) == jobs and not store.get_due_jobs(datetime.now(UTC)), "APScheduler left jobs due")
    scheduler.shutdown()
    return watch.seconds


def periodic_tasks(jobs: int, database: str) -> float:
    """django-celery-beat, publishing to an in-memory broker. Its first load of the schedule is not timed."""
    import django

    django.setup()  # on our own installation, which has beat's tables
    from celery import Celery
    from django_celery_beat.models import IntervalSchedule, PeriodicTask
    from django_celery_beat.schedulers import DatabaseScheduler

    PeriodicTask.objects.all().delete()
    daily, _made = IntervalSchedule.objects.get_or_create(every=1, period="days")
    long_ago = datetime.now(UTC) - timedelta(days=2)
    PeriodicTask.objects.bulk_create(
        PeriodicTask(name=f"job-{n}", task="fire", interval=daily, last_run_at=long_ago) for n in range(jobs)
    )
    app = Celery(broker="memory://", set_as_current=False)
    app.conf.result_expires = None  # or it adds a clean-up task of its own
    beat = DatabaseScheduler(app=app)
    with stopwatch() as watch:
        for _ in range(jobs):
            beat.tick()
        beat.sync()
    check(PeriodicTask.objects.filter(total_run_count=1).count() == jobs, "beat left tasks due")
    return watch.seconds


def procrastinate(jobs: int, database: str) -> float:
    """A periodic task for each job, deferred as its worker does it. The deferred jobs are not run."""
    from procrastinate import App, PsycopgConnector
    from procrastinate.periodic import PeriodicDeferrer

    app = App(connector=PsycopgConnector(conninfo=database))
    task = app.task(name="fire")(fire)
    for number in range(jobs):
        app.periodic(cron="* * * * *", periodic_id=str(number))(task)

    async def defer() -> float:
        async with app.open_async():
            await app.schema_manager.apply_schema_async()
            deferrer = PeriodicDeferrer(app.periodic_registry)
            with stopwatch() as watch:
                await deferrer.defer_jobs(deferrer.get_previous_tasks(at=datetime.now(UTC).timestamp()))
            check(len(list(await app.job_manager.list_jobs_async())) == jobs, "Procrastinate left tasks due")
        return watch.seconds

    return asyncio.run(defer())


def pure_sql(jobs: int, database: str) -> float:
    """The ceiling: one statement on three bare tables, with no calendar rules."""
    import psycopg

    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(PLAIN_TABLES)
        connection.execute("INSERT INTO job SELECT generate_series(1, %s::int), 0, now()", [jobs])
        connection.execute("VACUUM ANALYZE job")
        with stopwatch() as watch:
            reminders = connection.execute(PLAIN_TICK).rowcount
    check(reminders == jobs, "the statement left jobs due")
    return watch.seconds


def with_peak(peer: Peer, jobs: int, database: str) -> tuple[float, int]:
    logging.disable(logging.WARNING)
    return peer(jobs, database), peak_mb()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument(
        "--beat-jobs", type=int, default=1000, help="fewer, since each takes longer the more there are"
    )
    options = parser.parse_args()
    start_site(postgres=True)
    check(ticking.under_row_security(), "this role bypasses row-level security")
    ours = ticking.measure(options.jobs)
    report(
        f"Duecourse, {options.jobs:,} due jobs with rounds and reminders",
        f"{ours:,.0f} a second, {peak_mb()} MB",
    )
    peers: list[tuple[str, Peer, int]] = [
        ("APScheduler 3 with its SQLAlchemy store", apscheduler, options.jobs),
        ("Procrastinate", procrastinate, options.jobs),
        ("A PeriodicTask for each job", periodic_tasks, min(options.jobs, options.beat_jobs)),
        ("Pure SQL with no calendar rules", pure_sql, options.jobs),
    ]
    for name, peer, jobs in peers:
        with get_context("spawn").Pool(1) as apart:
            seconds, megabytes = apart.apply(with_peak, [peer, jobs, scratch_database()])
        figure = (
            f"{jobs / seconds:,.0f} a second, {megabytes} MB; we reach {ours * seconds / jobs:.2f} times that"
        )
        report(f"{name}, {jobs:,} jobs", figure)


if __name__ == "__main__":
    main()
