"""The Celery app. Its messages carry no data: they only say that it is time to look at the rows."""

import logging
import os
from collections.abc import Sequence
from typing import Any

from celery import Celery, Task, signals
from django.conf import settings
from django.db.backends.signals import connection_created

from compliance_site.background.steps import WORKERS
from core.work.queues import Queue, stopping

os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they load every admin page, and Celery ignores the result
log = logging.getLogger(__name__)
CLOCK_QUEUE = "clock"
QUEUES = [CLOCK_QUEUE, *WORKERS]
MOST_WAITING = 100  # messages in a queue
# For a tick, a sweep, and messages that find their lane full.
SPARE_THREADS = 3


class WakeUp(Task):  # type: ignore[misc]
    """One is as good as many, so a queue that nobody reads stops growing."""

    def apply_async(
        self, args: Sequence[str] = (), kwargs: None = None, producer: Any = None, **options: Any
    ) -> None:
        queue = app.amqp.queues[options.get("queue") or CLOCK_QUEUE]
        with app.producer_or_acquire() as pooled:
            if queue(pooled.channel).queue_declare().message_count < MOST_WAITING:
                super().apply_async(args, kwargs, producer=pooled, **options)


app = Celery("duecourse", task_cls=WakeUp)
app.conf.update(
    broker_url=settings.BROKER_URL or "memory://localhost/",
    # A web request must not wait long for a broker that is down.
    broker_transport_options={
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        **({} if settings.BROKER_URL else {"polling_interval": 0.05}),
    },
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue=CLOCK_QUEUE,
    task_queues={queue: {"exchange": queue, "routing_key": queue} for queue in QUEUES},
    task_ignore_result=True,
    result_expires=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_pool="threads",
    # The lanes do the limiting, and a thread starts only when it is needed.
    worker_concurrency=SPARE_THREADS + sum(worker.threads for worker in WORKERS.values()),
    worker_prefetch_multiplier=0,
    beat_scheduler="django_celery_beat.schedulers:DatabaseScheduler",
    beat_schedule={
        duty: {"task": f"duecourse.{duty}", "schedule": seconds, "options": {"expire_seconds": seconds}}
        for duty, seconds in (("tick", settings.TICK_SECONDS), ("sweep", settings.SWEEP_SECONDS))
    },
)


@app.task(name="duecourse.tick")  # type: ignore[untyped-decorator]
def tick() -> None:
    wake_lane("tick")


@app.task(name="duecourse.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    wake_lane("sweep")


@app.task(name="duecourse.work")  # type: ignore[untyped-decorator]
def work(queue: Queue) -> None:
    wake_lane(queue)


def wake_lane(name: str) -> None:
    from compliance_site.background.lanes import LANES  # needs the models, which Celery loads later

    LANES[name].wake()


@signals.beat_init.connect  # type: ignore[untyped-decorator]
def on_beat(**kwargs: Any) -> None:
    """Beat itself would first wait a whole period."""
    tick.delay()
    sweep.delay()


@signals.worker_init.connect  # type: ignore[untyped-decorator]
def on_start(**kwargs: Any) -> None:
    from compliance_site.background.running import load_all
    from core.work.leases import limit_stalls

    load_all()
    connection_created.connect(limit_stalls)


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def on_stop(**kwargs: Any) -> None:
    stopping.set()
    log.warning("Stopping, once the work in hand is finished.")
