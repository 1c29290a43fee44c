"""Beat, a worker and the web server as threads of one process, which ends if any of them does."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from typing import NoReturn

from celery.beat import Service as Beat

from compliance_site.background.lanes import LANES
from compliance_site.background.running import load_all
from compliance_site.celery import QUEUES, app, on_stop
from core.work.queues import stopping

log = logging.getLogger(__name__)
GRACE_SECONDS = 60


def beat() -> None:
    app.set_current()
    Beat(app, scheduler_cls=app.conf.beat_scheduler).start()


def worker(queues: Sequence[str] = QUEUES) -> None:
    app.set_current()
    app.WorkController(
        queues=list(queues),
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    ).start()


def run_until_stopped(**services: Callable[[], None]) -> NoReturn:
    load_all()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: leave(1) if stopping.is_set() else stopping.set())
    threads = [threading.Thread(target=service, name=name, daemon=True) for name, service in services.items()]
    for thread in threads:
        thread.start()
    dead: list[str] = []
    while not stopping.is_set() and not (
        dead := [thread.name for thread in threads if not thread.is_alive()]
    ):
        time.sleep(0.2)
    if dead:
        log.critical("Stopping, because a thread has died: %s", ", ".join(dead))
    on_stop()
    deadline = time.monotonic() + GRACE_SECONDS
    while any(lane.busy for lane in LANES.values()) and time.monotonic() < deadline:
        time.sleep(0.05)
    leave(1 if dead else 0)


def leave(status: int) -> NoReturn:
    # A normal exit would wait for the pool's threads. What they still hold is leased, and is taken again.
    sys.stdout.flush()
    logging.shutdown()
    os._exit(status)
