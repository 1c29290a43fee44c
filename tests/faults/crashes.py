"""Faults of the product's own processes. A table lock or the mail server holds the victim at its work."""

import signal
import time
from contextlib import contextmanager
from functools import partial

from alerts.models.ledger import Notification
from scans.models.runs import Run
from tests.faults.processes import frozen, wait_until
from tests.faults.site import manage

BEATS = ["beat", "celery-beat"]


@contextmanager
def in_a_scan(site, uploads=3):
    """Gives a worker that has written a scan's findings, and is about to raise their alert."""
    with site.postgres.blocking("alerts_alert", after="scans_finding") as blocked:
        site.work.upload(uploads)
        yield site.supervisor[wait_until("a scan is in its transaction", blocked)[0]]


@contextmanager
def in_a_tick(site):
    """Gives a way to list who has moved a job on, and is about to record its reminder."""
    with site.postgres.blocking("alerts_notification", after="recurrence_round") as blocked:
        site.work.add_jobs(10)
        yield blocked


def kill_a_worker_in_a_tick(site):
    with in_a_tick(site) as ticking:
        site.supervisor[wait_until("a tick is in its transaction", ticking)[0]].kill()
    return True


def kill_a_worker_in_a_scan(site):
    with in_a_scan(site) as worker:
        worker.kill()
    return True


def kill_the_sender(site, command):
    return site.mail.trap(command, lambda name: site.supervisor[name].kill(), partial(site.work.add_jobs, 5))


def kill_a_sender_before_data(site):
    return bool(kill_the_sender(site, "RCPT"))


def kill_a_sender_after_data(site):
    return bool(kill_the_sender(site, "DATA"))


def kill_a_worker_at_a_random_moment(site):
    site.work.add_jobs(10)
    site.work.upload(2)
    time.sleep(site.random.random())
    site.supervisor[site.random.choice(["clock", "scans", "mail", "celery-worker"])].kill()
    return True


def kill_a_beat(site):
    site.work.add_jobs(5)
    time.sleep(site.random.random())
    site.supervisor[site.random.choice(BEATS)].kill()
    return True


def kill_a_tick_command(site):
    """The beats are held back, or a worker would always have the jobs before the command had started."""
    wait_until("no job is due", lambda: not site.work.due_jobs().exists())
    with frozen(*map(site.supervisor.get, BEATS)), in_a_tick(site) as ticking:
        tick = site.supervisor.start("tick", manage("tick", "--queue-only"), supervised=False)
        caught = wait_until("a tick is in its transaction", ticking)
        tick.kill()
    return "tick" in caught


def freeze_a_sender_past_its_lease(site):
    def freeze(name):
        site.supervisor[name].signal(signal.SIGSTOP)

    name = site.mail.trap(site.random.choice(["RCPT", "DATA"]), freeze, partial(site.work.add_jobs, 5))
    return outlast(site.supervisor[name], Notification)


def freeze_a_scan_past_its_lease(site):
    """In mid-transaction, so it also sits on its locks."""
    with in_a_scan(site) as worker:
        worker.signal(signal.SIGSTOP)
    return outlast(worker, Run)


def outlast(victim, model):
    """Thaws it only when others have finished all that was held."""
    with frozen(victim):
        held = model.objects.filter(pk__in=[row.pk for row in model.objects.exclude(lease=None)])
        wait_until("others finish its work", lambda: not held.exclude(available_at=None).exists(), every=0.2)
    return held.filter(tries__gt=1).exists()


ALL = [
    kill_a_worker_in_a_tick,
    kill_a_worker_in_a_scan,
    kill_a_sender_before_data,
    kill_a_sender_after_data,
    kill_a_worker_at_a_random_moment,
    kill_a_beat,
    kill_a_tick_command,
    freeze_a_sender_past_its_lease,
    freeze_a_scan_past_its_lease,
]
