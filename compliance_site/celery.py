"""The Celery app. Its messages carry no data: they only say that it is time to look at the rows."""

import os

from celery import Celery
from django.conf import settings

from core.work.queues import Queue, publish

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "compliance_site.settings")
CLOCK_QUEUE = "clock"

app = Celery("duecourse")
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
    task_ignore_result=True,
    result_expires=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=0,
    beat_scheduler="django_celery_beat.schedulers:DatabaseScheduler",
    beat_schedule={
        duty: {"task": f"duecourse.{duty}", "schedule": seconds, "options": {"expire_seconds": seconds}}
        for duty, seconds in (("tick", settings.TICK_SECONDS), ("sweep", settings.SWEEP_SECONDS))
    },
)


@app.task(name="duecourse.tick")  # type: ignore[untyped-decorator]
def tick() -> None:
    from compliance_site.background.running import run_duty
    from compliance_site.operations.heartbeat import ping_if_healthy

    run_duty("tick")
    ping_if_healthy()


@app.task(name="duecourse.sweep")  # type: ignore[untyped-decorator]
def sweep() -> None:
    from compliance_site.background.running import run_duty
    from compliance_site.background.steps import WORKERS

    run_duty("sweep")
    # This is what finds retries, expired leases and rows whose message was lost.
    for queue in WORKERS:
        publish(queue)


@app.task(name="duecourse.work")  # type: ignore[untyped-decorator]
def work(queue: Queue) -> None:
    from compliance_site.background.lanes import LANES

    LANES[queue].wake()
