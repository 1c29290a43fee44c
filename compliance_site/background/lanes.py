"""Shares one process's threads between its duties, so that long scans never hold up mail or the tick."""

import threading
from collections.abc import Callable
from functools import partial

from compliance_site.background.running import drain, run_duty
from compliance_site.background.steps import WORKERS
from compliance_site.operations.heartbeat import ping_if_healthy
from core.work.queues import Queue, publish


class Lane:
    def __init__(self, run: Callable[[], None], threads: int = 1) -> None:
        self.run = run
        self.threads = threads
        self.lock = threading.Lock()
        self.busy = 0
        self.woken = False

    def wake(self) -> None:
        # A busy thread may just have found the queue empty, so a full lane leaves it word to look again.
        with self.lock:
            self.woken = True
        while self.enter():
            try:
                self.run()
            finally:
                with self.lock:
                    self.busy -= 1

    def enter(self) -> bool:
        with self.lock:
            if not self.woken or self.busy >= self.threads:
                return False
            self.woken = False
            self.busy += 1
            return True


def tick() -> None:
    run_duty("tick")
    ping_if_healthy()


def sweep() -> None:
    run_duty("sweep")
    # This is what finds retries, expired leases and rows whose message was lost.
    for queue in WORKERS:
        publish(queue)


def work(queue: Queue) -> None:
    drain(queue, on_work=lambda: publish(queue))


LANES = {"tick": Lane(tick), "sweep": Lane(sweep)}
LANES |= {queue: Lane(partial(work, queue), worker.threads) for queue, worker in WORKERS.items()}
