"""The product as a separate process, on a data folder of its own."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.smtp import free_port

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


def environment(data_dir, **more):
    apart = {"DATA_DIR": str(data_dir), "DATABASE_URL": "", "SITE_URL": ""}
    return os.environ | apart | {"DJANGO_SETTINGS_MODULE": "compliance_site.settings"} | more


def manage(data_dir, *arguments, **more):
    return subprocess.run(
        [*MANAGE, *arguments], env=environment(data_dir, **more), capture_output=True, text=True
    )


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


class Server:
    def __init__(self, data_dir, command, **more):
        self.port, self.log = free_port(), Path(data_dir, "server.log")
        self.url = f"http://127.0.0.1:{self.port}"
        with self.log.open("w") as log:
            arguments = [*MANAGE, command, "--port", str(self.port)]
            self.process = subprocess.Popen(
                arguments, env=environment(data_dir, **more), stdout=log, stderr=log
            )

    def prints(self, pattern):
        def found():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return wait_for(found)


@contextmanager
def serving(data_dir, command="serve", **more):
    server = Server(data_dir, command, **more)
    try:
        server.prints("is running at")
        yield server
    finally:
        server.process.kill()
        server.process.wait()
