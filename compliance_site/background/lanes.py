"""Shares one process's threads between the queues, so that long scans never hold up mail."""

import threading

from compliance_site.background.running import drain
from compliance_site.background.steps import WORKERS
from core.work.queues import Queue, publish


class Lane:
    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self.lock = threading.Lock()
        self.busy = 0
        self.woken = False

    def wake(self) -> None:
        # A busy thread may just have found the queue empty, so a full lane leaves it word to look again.
        with self.lock:
            self.woken = True
        while self.enter():
            try:
                drain(self.queue, on_work=lambda: publish(self.queue))
            finally:
                with self.lock:
                    self.busy -= 1

    def enter(self) -> bool:
        with self.lock:
            if not self.woken or self.busy >= WORKERS[self.queue].threads:
                return False
            self.woken = False
            self.busy += 1
            return True


LANES = {queue: Lane(queue) for queue in WORKERS}
