"""Running the listed steps and workers."""

import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from compliance_site.background.steps import STEPS, WORKERS, Step
from core.tenancy.identity import nobody, system
from core.work.pulses import Pulse
from core.work.queues import Queue, stopping

log = logging.getLogger(__name__)


def load_all() -> None:
    """Before any thread starts: two that import the same packages at once can find them half made."""
    for path in (*(step.path for step in STEPS), *(worker.path for worker in WORKERS.values())):
        import_string(path)


def run_steps(steps: Iterable[Step]) -> list[str]:
    """Returns the steps that broke. One that breaks does not stop the others."""
    broken = []
    for step in steps:
        try:
            with system(step.identity):
                import_string(step.path)()
        except Exception:
            log.exception("The step %s broke", step.path)
            broken.append(step.path)
    return broken


def run_duty(duty: Literal["tick", "sweep"]) -> list[str]:
    started = time.monotonic()
    broken = run_steps(step for step in STEPS if step.identity == duty)
    outcome = {"finished_at": timezone.now(), "seconds": time.monotonic() - started, "broken_steps": broken}
    Pulse.objects.update_or_create(name=duty, defaults=outcome)
    return broken


def drain(queue: Queue, on_work: Callable[[], None] = lambda: None) -> int:
    """Work until the queue is empty, and count the steps. `on_work` is called after the first."""
    step = import_string(WORKERS[queue].path)
    done = 0
    with nobody():
        while not stopping.is_set() and step():
            done += 1
            if done == 1:
                on_work()
    return done


def drain_with_threads(queue: Queue) -> int:
    def assist() -> int:
        try:
            return drain(queue)
        finally:
            connection.close()

    with ThreadPoolExecutor(WORKERS[queue].threads) as pool:
        others: list[Future[int]] = []
        done = drain(
            queue, lambda: others.extend(pool.submit(assist) for _ in range(WORKERS[queue].threads - 1))
        )
        return done + sum(other.result() for other in others)
