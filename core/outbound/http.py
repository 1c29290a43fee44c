"""HTTP to addresses that users chose, vetted at the moment of connecting.

A refused address raises ValidationError; a network fault raises what `requests` always does. Libraries such
as Apprise call `requests` themselves and take no session, so the guard wraps two of its functions for the
whole process, and acts only inside `guarded()`. Sockets opened without `requests` are not covered.
"""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import connection

from core.outbound.guard import Endpoint, endpoint_of, resolve

TIMEOUT = (10, 30)  # seconds to connect, and between bytes

_guarding = ContextVar("guarding", default=False)
_plain_connect = connection.create_connection
_plain_send = HTTPAdapter.send


@contextmanager
def guarded() -> Iterator[None]:
    """Vet every request made in this context. Other threads are not affected."""
    token = _guarding.set(True)
    try:
        yield
    finally:
        _guarding.reset(token)


class GuardedSession(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        with guarded():
            return super().send(request, **options)


def session() -> requests.Session:
    client = GuardedSession()
    client.trust_env = False  # or the server's own .netrc would sign users' requests
    client.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
    return client


def _send(
    adapter: HTTPAdapter, request: requests.PreparedRequest, *args: Any, **options: Any
) -> requests.Response:
    if _guarding.get():
        endpoint_of(request.url or "")
        # A proxy would look the host up itself, out of our sight.
        options.update(proxies={}, timeout=options.get("timeout") or TIMEOUT)
    return _plain_send(adapter, request, *args, **options)


def _connect(address: tuple[str, int], *args: Any, **options: Any) -> socket.socket:
    if not _guarding.get():
        return _plain_connect(address, *args, **options)
    host, port = address
    *first, last = resolve(Endpoint(host.strip("[]"), port))
    for vetted in first:
        with suppress(OSError):
            return _plain_connect((vetted, port), *args, **options)
    return _plain_connect((last, port), *args, **options)


connection.create_connection = _connect
HTTPAdapter.send = _send  # type: ignore[method-assign, assignment]
