"""Whether the broker answers."""

import time
from functools import lru_cache

from django.conf import settings

REMEMBER_SECONDS = 10


def broker_is_down() -> bool:
    period = int(time.monotonic() // REMEMBER_SECONDS)
    return bool(settings.BROKER_URL) and not answers(settings.BROKER_URL, period)


@lru_cache(maxsize=1)
def answers(url: str, period: int) -> bool:
    """Asked once a period, so that a frozen broker does not cost every page a time-out."""
    from kombu.connection import Connection  # slow to import, and the embedded shape has no broker to ask

    limits = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5, "max_retries": 0}
    try:
        with Connection(url, connect_timeout=0.5, transport_options=limits) as broker:
            broker.connect()
    except Exception:  # each transport has errors of its own
        return False
    return True
