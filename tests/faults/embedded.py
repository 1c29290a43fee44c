"""`serve` on SQLite, killed with SIGKILL and started again."""

import os
import signal
import time
from pathlib import Path

from django.utils import timezone

from recurrence.advancing import CHUNK
from scans.models.runs import Run
from tests.faults import crashes, outages
from tests.faults.processes import wait_until
from tests.faults.site import FULL_ROUNDS, manage

IDLE_SECONDS = 4
IDLE_SHARE = 0.05


def run(site, *, short):
    server = site.supervisor.start("serve", manage("serve", "--port", str(site.port)))
    site.endure(site.shuffled(FAULTS * (1 if short else FULL_ROUNDS)), short=short)
    site.report.check("serve never ended by itself", site.supervisor.exits)
    server.stop(signal.SIGTERM)
    site.report.expect("serve ends on SIGTERM", server.wait() == 0, f"status {server.wait()}")
    stay_idle(site, server)


def kill_when(site, busy, finished):
    """Says whether the dead server left that work in hand."""
    wait_until("the server is at work", lambda: busy() or finished(), every=0.003)
    site.supervisor["serve"].kill()
    return busy()


def kill_in_a_tick(site):
    """Between two of its chunks, or inside a later one."""
    due = site.work.due_jobs()
    wait_until("no job is due", lambda: not due.exists())
    site.work.add_jobs(2 * CHUNK, queued=True)
    return kill_when(site, lambda: 0 < due.count() < 2 * CHUNK, lambda: not due.exists())


def kill_in_a_scan(site):
    site.work.upload(3)
    site.work.add_schedules()  # the uploads alone may be done before they are looked at
    running = Run.objects.filter(status="running", available_at__isnull=False, started_at__gt=timezone.now())
    return kill_when(site, running.exists, lambda: not any(site.work.outstanding()[:3]))


def kill_at_a_random_moment(site):
    site.work.add_jobs(10)
    site.work.upload(2)
    time.sleep(site.random.random())
    site.supervisor["serve"].kill()
    return True


def stay_idle(site, server):
    def cpu_seconds():
        fields = Path(f"/proc/{server.child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def share():
        before = cpu_seconds()
        time.sleep(IDLE_SECONDS)
        return (cpu_seconds() - before) / IDLE_SECONDS

    server.environment |= {"TICK_SECONDS": "300", "SWEEP_SECONDS": "30"}
    server.start()
    site.wait_for_web()
    # Its first tick may still be running.
    for _ in range(10):
        if (used := share()) < IDLE_SHARE:
            break
    site.report.expect("an idle serve uses almost no CPU", used < IDLE_SHARE, f"{used:.1%} of a core")


FAULTS = [
    kill_in_a_tick,
    kill_in_a_scan,
    kill_at_a_random_moment,
    crashes.kill_a_sender_before_data,
    crashes.kill_a_sender_after_data,
    outages.stop_the_mail_server,
]
