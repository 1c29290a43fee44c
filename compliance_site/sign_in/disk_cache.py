from typing import Any

from django.core.cache.backends.filebased import FileBasedCache
from filelock import FileLock


class DiskCache(FileBasedCache):
    def add(self, *args: Any, **kwargs: Any) -> bool:
        """Django's own checks and then writes, but the counting of attempts uses add() as a lock."""
        with FileLock(f"{self._dir}/add.lock"):  # type: ignore[attr-defined]
            return super().add(*args, **kwargs)
