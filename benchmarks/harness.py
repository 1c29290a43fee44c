"""What the benchmarks share: a scratch installation, a stopwatch, and one way to print a figure."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
SERVER_VARIABLE = "TEST_DATABASE_URL"
# A child's peak memory starts from its parent's size, so a small process starts it.
LAUNCHER = """
import resource, subprocess, sys, time
started, code = time.perf_counter(), subprocess.call(sys.argv[1:])
seconds, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{code}", seconds, usage.ru_maxrss, end="")
"""


def scratch_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="duecourse-bench-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def scratch_database() -> str:
    """The URL of a new PostgreSQL database, dropped at exit, on the server in TEST_DATABASE_URL."""
    import psycopg

    server = os.environ.get(SERVER_VARIABLE) or sys.exit(f"Set {SERVER_VARIABLE} to a PostgreSQL server.")
    name = f"bench_{uuid.uuid4().hex[:12]}"

    def run(statement: str) -> None:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement)

    run(f"CREATE DATABASE {name}")
    # FORCE cannot end an autovacuum worker, and a plain DROP can. So our own sessions are ended first.
    ours = f"pg_stat_activity WHERE datname = '{name}' AND usename = current_user"
    atexit.register(run, f"DROP DATABASE {name}")
    atexit.register(run, f"SELECT pg_terminate_backend(pid) FROM {ours}")
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def start_site(*, postgres: bool, **environment: str) -> None:
    """Set Django up on an empty installation, which child processes inherit. Import models after this."""
    os.environ.update(
        {
            "DJANGO_SETTINGS_MODULE": "compliance_site.settings",
            "DATA_DIR": str(scratch_folder()),
            "DATABASE_URL": scratch_database() if postgres else "",
            "BROKER_URL": "",
            "EMAIL_URL": "",
            "FEED_SYNC": "off",
            "LOG_LEVEL": "ERROR",
            "API_RATE_PER_MINUTE": "0",
            **environment,
        }
    )
    manage("migrate")  # in a process of its own, so that it does not count towards our peak memory
    import django

    django.setup()


def manage(*arguments: object) -> str:
    return measured(*MANAGE, *arguments).output


class Cost(NamedTuple):
    output: str
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes} MB"


def measured(*command: object, status: int = 0, **environment: str) -> Cost:
    """Run a program, which must end with that status."""
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, env=os.environ | environment, cwd=ROOT, capture_output=True, text=True)
    output, _, figures = done.stdout.rpartition("\n")
    code, seconds, kilobytes = figures.split()
    check(int(code) == status, f"{' '.join(launch[4:8])} ended with {code}: {done.stderr[-500:]}")
    return Cost(output, float(seconds), int(kilobytes) // 1024)


@dataclass
class Watch:
    seconds: float = 0.0


@contextmanager
def stopwatch() -> Iterator[Watch]:
    watch, started = Watch(), time.perf_counter()
    yield watch
    watch.seconds = time.perf_counter() - started


def peak_mb(process: int | str = "self") -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def check(condition: object, what: str) -> None:
    """A figure for work that was not really done is worthless."""
    if not condition:
        sys.exit(f"The work was not done: {what}")


def report(work: str, figure: str) -> None:
    print(f"{work:<72} {figure}", flush=True)
