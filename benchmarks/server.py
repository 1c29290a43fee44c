"""`manage.py serve` on the scratch installation."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import requests

from benchmarks.harness import MANAGE, check

PATIENCE_SECONDS = 600


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    """Gives its address and its process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def answers() -> bool:
        check(server.poll() is None, "the server keeps running")
        try:
            return requests.get(f"http://127.0.0.1:{port}/api/v1/runs/").status_code == 401
        except requests.ConnectionError:
            return False

    command = [*MANAGE, "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(answers, "the server starts")
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()


def wait_until(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        check(time.monotonic() < deadline, what)
        time.sleep(0.05)
