"""The processes of a run: started here, restarted as a supervisor would, and all ended at its close."""

import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

PATIENCE = 180  # seconds; only a hang should reach it


def wait_until(what, condition, every=0.05):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE} s until {what}")
        time.sleep(every)
    return found


def free_port():
    """Below the range of outgoing connections, which could take it while its server is down."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", random.randrange(15_000, 30_000)))
            return probe.getsockname()[1]


class Process:
    def __init__(self, name, command, log, *, user=None, halt=signal.SIGKILL, **environment):
        self.name, self.command, self.log, self.user, self.halt = name, command, log, user, halt
        # The database and the mail server know a process by these.
        self.environment = {"PGAPPNAME": name, "EMAIL_FROM": f"{name}@site.example", **environment}
        self.supervised = False

    def start(self, supervised=True):
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                self.command,
                env=os.environ | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                user=self.user,
                start_new_session=True,
            )
        self.supervised = supervised
        return self

    def signal(self, number):
        """With its children, as a supervisor does."""
        if self.child.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, number)

    def kill(self):
        child = self.child
        self.signal(signal.SIGKILL)
        child.wait(PATIENCE)

    def stop(self, number=None):
        self.supervised = False
        self.signal(number or self.halt)

    def wait(self):
        return self.child.wait(PATIENCE)


@contextmanager
def frozen(*processes):
    for process in processes:
        process.signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            process.signal(signal.SIGCONT)


class Supervisor(dict):
    def __init__(self, folder):
        self.folder = folder
        self.exits = []  # the name and status of each process that ended by itself
        self.closing = threading.Event()
        self.watcher = threading.Thread(target=self.watch)

    def start(self, name, command, supervised=True, **options):
        self[name] = Process(name, command, self.folder / f"{name}.log", **options).start(supervised)
        return self[name]

    def run(self, name, command, **options):
        if status := self.start(name, command, supervised=False, **options).wait():
            raise RuntimeError(f"{name} ended with status {status}")
        del self[name]

    def watch(self):
        while not self.closing.wait(0.1):
            for process in list(self.values()):
                if (status := process.child.poll()) is not None and process.supervised:
                    if status != -signal.SIGKILL:
                        self.exits.append((process.name, status))
                    process.start()

    def __enter__(self):
        self.watcher.start()
        return self

    def __exit__(self, failure, *details):
        self.closing.set()
        self.watcher.join()
        for process in reversed(self.values()):
            process.stop()
            process.wait()
            if failure:
                ending = process.log.read_text(errors="replace")[-2000:]
                print(f"--- The end of {process.name}'s log\n{ending}", file=sys.stderr)
