"""A PostgreSQL cluster and a Redis of the run's own."""

import os
import secrets
import shutil
import signal
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.faults.processes import free_port, wait_until

BLOCKED = """
    SELECT application_name FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE relation = %s AND mode = 'RowExclusiveLock' AND %s = ANY(pg_blocking_pids(pid))
    ORDER BY query_start DESC
"""


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)
    if found := next(iter(debian), None) or shutil.which(name):
        return found
    raise RuntimeError(f"{name} is not installed")


class Postgres:
    def __init__(self, supervisor):
        data, port = supervisor.folder / "postgres", free_port()
        user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        data.mkdir(mode=0o700)
        if user:
            shutil.chown(data, user)
        initdb = [program("initdb"), data, "-U", "faults", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        supervisor.run("initdb", initdb, user=user)
        # Processes crash here, not the machine, so nothing is lost without fsync (-F).
        server = [program("postgres"), "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        self.process = supervisor.start("postgres", server, user=user, halt=signal.SIGQUIT, LC_ALL="C")
        self.server = f"postgres://faults@127.0.0.1:{port}"
        self.url = f"postgres://duecourse@127.0.0.1:{port}/duecourse"
        self.connect()
        self.admin.execute("CREATE ROLE duecourse LOGIN NOSUPERUSER NOBYPASSRLS")
        self.admin.execute("CREATE DATABASE duecourse OWNER duecourse")

    def connect(self):
        def attempt():
            with suppress(psycopg.OperationalError):
                return psycopg.connect(f"{self.server}/postgres", autocommit=True)

        self.admin = wait_until("PostgreSQL answers", attempt)

    def start(self):
        self.admin.close()
        self.process.start()
        self.connect()

    @contextmanager
    def blocking(self, table, *, after):
        """Holds up the table's writers. Gives a way to name those that have already written to `after`."""
        with psycopg.connect(f"{self.server}/duecourse") as blocker:
            blocker.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            (written,) = blocker.execute("SELECT %s::regclass::oid", [after]).fetchone()
            facts = [written, blocker.info.backend_pid]
            yield lambda: [name for (name,) in self.admin.execute(BLOCKED, facts)]


class Redis:
    last_outage = 0.0

    def __init__(self, supervisor):
        port, password = free_port(), secrets.token_hex()
        options = ["--bind", "127.0.0.1", "--port", str(port), "--requirepass", password, "--save", ""]
        self.process = supervisor.start("redis", [program("redis-server"), *options])
        self.url = f"redis://:{password}@127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))
        wait_until("Redis answers", self.answers)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def start(self):
        self.process.start()
        wait_until("Redis answers", self.answers)
