"""gunicorn, two beats and four workers, on PostgreSQL and Redis."""

import signal

from compliance_site import celery
from scans.models.runs import Run
from tests.faults import crashes, outages
from tests.faults.processes import frozen, wait_until
from tests.faults.site import FULL_ROUNDS, manage, python

# Either crew can do all the work alone.
OWN_CREW = {
    "beat": manage("worker", "--beat", "--queues"),
    "clock": manage("worker", "--queues", "clock", "feeds"),
    "scans": manage("worker", "--queues", "scans"),
    "mail": manage("worker", "--queues", "mail"),
}
PLAIN_CREW = {
    "celery-beat": python("celery", "-A", "compliance_site", "beat"),
    "celery-worker": python("celery", "-A", "compliance_site", "worker"),
}
LONG_SCANS = 12  # more than a worker has threads


def run(site, *, short):
    flood_the_broker(site)
    web = python("gunicorn", "compliance_site.wsgi", "--bind", f"127.0.0.1:{site.port}", "--threads", "4")
    for name, command in {"gunicorn": web, **OWN_CREW, **PLAIN_CREW}.items():
        site.supervisor.start(name, command)
    # Outages come last, so that no restart hides a process that hangs after one.
    faults = site.shuffled((crashes.ALL + outages.ALL) * (0 if short else FULL_ROUNDS - 1))
    faults += site.shuffled(crashes.ALL) + site.shuffled(outages.ALL)
    site.endure(faults, short=short)
    work_alone(site, PLAIN_CREW, "manage.py worker", scanner="scans")
    work_alone(site, OWN_CREW, "celery worker", scanner="celery-worker")
    exits = site.supervisor.exits
    site.report.count("processes that ended by themselves, and were restarted", len(exits))
    site.report.check("no process gave up with status 0", [name for name, status in exits if status == 0])


def flood_the_broker(site):
    for _ in range(2 * celery.MOST_WAITING):
        celery.sweep.delay()
        celery.work.apply_async(["mail"], queue="mail")
    waiting = max(site.redis.client.llen(queue) for queue in ("clock", "mail"))
    site.report.expect("wake-ups do not pile up with no worker", waiting == celery.MOST_WAITING, waiting)


def work_alone(site, others, crew, *, scanner):
    """With the other crew frozen, this one must have come through the outages by itself."""
    work, worker = site.work, site.supervisor[scanner]
    with frozen(*map(site.supervisor.get, others)):
        with crashes.in_a_scan(site, LONG_SCANS):
            before = set(work.owed)
            work.add_jobs(3)
            wait_until("reminders pass the scans", lambda: site.mail.has_any(work.owed - before))
            runs = Run.objects.filter(status="running")
            held = Run.objects.filter(pk__in=list(runs.values_list("pk", flat=True)))
            site.report.expect(f"{crew}: mail goes on while scans are stuck", held, f"{len(held)} stuck")
            logged = worker.log.stat().st_size
            worker.stop(signal.SIGTERM)
            wait_until("it hears SIGTERM", lambda: b"Stopping" in worker.log.read_bytes()[logged:])
        status = worker.wait()
        unfinished, left = held.exclude(status="done").count(), Run.objects.filter(status="pending").count()
        site.report.expect(
            f"{crew}: on SIGTERM it finishes what it holds, and takes no more",
            (status, unfinished) == (0, 0) and left,
            f"status {status}, {unfinished} unfinished, {left} left to others",
        )
    if scanner in OWN_CREW:
        worker.start()
    work.drain()
