"""A limit on API requests for each person in each tenant, counted by the minute."""

import time

from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.locmem import LocMemCache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

ANONYMOUS_PER_MINUTE = 60  # for all of them together: they reach only the schema, which is costly to make
# The embedded server is one process, and memory spares it a write to disk for each request.
in_memory = LocMemCache("api-rates", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


def count(key: str) -> int:
    counters = cache if settings.BROKER_URL else in_memory
    try:
        return counters.incr(key)
    except ValueError:
        counters.add(key, 1, timeout=120)
        return 1


class PerMinute(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        if not settings.API_RATE_PER_MINUTE:
            return True
        member = getattr(request, "member", None)
        used = count(f"api:{member.uid if member else 'anonymous'}:{int(time.time() // 60)}")
        return bool(used <= (settings.API_RATE_PER_MINUTE if member else ANONYMOUS_PER_MINUTE))

    def wait(self) -> float:
        return 60 - time.time() % 60
