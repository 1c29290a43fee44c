"""One worker at a time holds a row, for a limited time.

A worker that stalls past its lease goes on running. It is harmless only because every write here needs
the claim's token, so check with `renew` before anything that cannot be taken back.
"""

import logging
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, InterfaceError, InternalError, OperationalError, connection, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from core.tenancy.identity import system

log = logging.getLogger(__name__)
# The database's trouble, not the row's. A connection that `limit_stalls` ends gives an internal error.
OUTAGES = (OperationalError, InterfaceError, InternalError)
Work = TypeVar("Work", bound="Leased")


class Leased(models.Model):
    # When a worker may next take it: at once, after a back-off, or when the lease ends. Null once done.
    available_at = models.DateTimeField(null=True, default=timezone.now, editable=False)
    lease = models.UUIDField(null=True, editable=False)
    tries = models.PositiveIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        abstract = True


class LeaseLost(Exception):
    """Another worker has taken the row."""


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def limit_stalls(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """A worker that stalls in a transaction would keep its locks, and so its row, long past its lease."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET idle_in_transaction_session_timeout = {settings.LEASE_SECONDS * 1000:.0f}")


def claim(rows: models.QuerySet[Work], limit: int = 1) -> list[Work]:
    """Take the first available rows, of any tenant. The caller gives up on a row with too many `tries`."""
    with system("claim"), transaction.atomic():
        available = rows.filter(available_at__lte=timezone.now())
        claimed = list(available.select_for_update(skip_locked=True, of=["self"], no_key=True)[:limit])
        if claimed:
            token, until = uuid.uuid4(), lease_end()
            same = rows.model._base_manager.filter(pk__in=[row.pk for row in claimed])
            same.update(lease=token, available_at=until, tries=models.F("tries") + 1)
            for row in claimed:
                row.lease, row.available_at, row.tries = token, until, row.tries + 1
    return claimed


def write(row: Leased, **fields: Any) -> None:
    """Update a row that we still hold."""
    if not row.lease or not type(row)._base_manager.filter(pk=row.pk, lease=row.lease).update(**fields):
        raise LeaseLost(f"{type(row).__name__} {row.pk}")
    for name, value in fields.items():
        setattr(row, name, value)


def renew(row: Leased, **fields: Any) -> None:
    write(row, available_at=lease_end(), **fields)


def finish(row: Leased, **fields: Any) -> None:
    write(row, available_at=None, lease=None, **fields)


def postpone(row: Leased, until: datetime, **fields: Any) -> None:
    write(row, available_at=until, lease=None, **fields)


@contextmanager
def holding(*rows: Leased) -> Iterator[None]:
    """Keep the lease on the rows of one claim while the block runs."""
    done = threading.Event()
    held = type(rows[0])._base_manager.filter(pk__in=[row.pk for row in rows], lease=rows[0].lease)

    def keep() -> None:
        while not done.wait(settings.LEASE_SECONDS / 10):
            try:
                with system("claim"):
                    held.update(available_at=lease_end())
            except Error as error:
                log.warning("Could not renew a lease: %s", error)
            finally:
                connection.close()

    threading.Thread(target=keep, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()
