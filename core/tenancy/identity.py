"""On whose behalf the code runs: one tenant, a named system duty, or nobody.

A new thread starts as nobody.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Literal

Duty = Literal["claim", "tick", "sweep", "health", "command", "credential"]
Identity = int | Duty | None

_identity: ContextVar[Identity] = ContextVar("identity", default=None)


class IsolationError(RuntimeError):
    """Tenant data was touched with no tenant, or for another one."""


@contextmanager
def _acting_as(identity: Identity) -> Iterator[None]:
    token = _identity.set(identity)
    try:
        yield
    finally:
        _identity.reset(token)


def in_tenant(tenant_id: int) -> AbstractContextManager[None]:
    return _acting_as(int(tenant_id))


def system(duty: Duty) -> AbstractContextManager[None]:
    """Work across tenants."""
    return _acting_as(duty)


def nobody() -> AbstractContextManager[None]:
    return _acting_as(None)


def identity() -> Identity:
    return _identity.get()


def current_tenant_id() -> int | None:
    current = identity()
    return current if isinstance(current, int) else None


def tenant_limit() -> int | None:
    """The tenant that a query is held to, or None for a system duty. Raises when there is no identity."""
    if identity() is None:
        raise IsolationError("No tenant is set. Use in_tenant() or system().")
    return current_tenant_id()
