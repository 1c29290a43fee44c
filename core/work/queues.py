"""Waking workers. The row is the obligation, so a lost message costs only the wait for the next sweep."""

import logging
import threading
import time
from typing import Literal

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.module_loading import import_string

log = logging.getLogger(__name__)
Queue = Literal["feeds", "scans", "mail"]
PAUSE_SECONDS = 5

# Set when the process is asked to end: workers finish what they hold and take no more.
stopping = threading.Event()


class QueueFull(ValidationError):
    """The tenant has too much work waiting for a person to add more."""


class Broker:
    """Left to the sweep for a while after a fault, or a frozen one would cost every request a time-out."""

    retry_at = 0.0


def publish(queue: Queue) -> None:
    try:
        import_string(settings.WAKE_TASK).apply_async([queue], queue=queue, retry=False)
    except Exception as error:
        Broker.retry_at = time.monotonic() + PAUSE_SECONDS
        log.warning("Could not wake the %s workers, so the sweep will: %s", queue, error)


def wake(queue: Queue) -> None:
    if settings.WAKE_WORKERS and time.monotonic() >= Broker.retry_at:
        transaction.on_commit(lambda: publish(queue))
