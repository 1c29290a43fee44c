"""While Redis is down, limits are counted afresh on each host's disk, and the web stays up."""

import logging
import time
from functools import partialmethod
from typing import Any

from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

log = logging.getLogger(__name__)
PAUSE_SECONDS = 10


class RedisOrDisk(RedisCache):
    # Shared by all threads, so that a frozen Redis costs one time-out and not one for each call.
    retry_at = 0.0

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= RedisOrDisk.retry_at:
            try:
                return getattr(super(), name)(*args, **kwargs)
            except RedisError as error:
                log.warning("Redis does not answer, so the cache is on disk for now: %s", error)
                RedisOrDisk.retry_at = time.monotonic() + PAUSE_SECONDS
        return getattr(caches["disk"], name)(*args, **kwargs)


for name in (
    "add",
    "get",
    "set",
    "touch",
    "delete",
    "has_key",
    "incr",
    "get_many",
    "set_many",
    "delete_many",
):
    setattr(RedisOrDisk, name, partialmethod(RedisOrDisk._call, name))
