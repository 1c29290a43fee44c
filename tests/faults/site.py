"""What every part of a run shares."""

import sys
from contextlib import suppress
from pathlib import Path

import requests

from tests.faults.processes import wait_until

ROOT = Path(__file__).resolve().parents[2]
LEASE_SECONDS = 4
FULL_ROUNDS = 5


def python(module, *arguments):
    return [sys.executable, "-m", module, *arguments]


def manage(*arguments):
    return python("manage", *arguments)


class Site:
    postgres = redis = work = None

    def __init__(self, supervisor, mail, port, random, report):
        self.supervisor, self.mail, self.random, self.report = supervisor, mail, random, report
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def health(self):
        with suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=60)

    def wait_for_web(self):
        return wait_until("the web server answers", self.health)

    def endure(self, faults, *, short):
        """Feeds the work in between the faults, and then waits for all of it."""
        jobs, uploads = (100, 10) if short else (20_000, 500)
        self.mail.storm()
        for number, fault in enumerate(faults, 1):
            self.wait_for_web()
            self.work.top_up(jobs * number // len(faults), uploads * number // len(faults))
            if number == len(faults) // 2:
                self.work.add_schedules()
            self.suffer(fault)
        self.work.drain()
        self.mail.stormy = False

    def suffer(self, fault):
        """A fault says whether it struck. One that missed its moment is tried again, on new work."""
        name = fault.__name__.replace("_", " ")
        print(f"...     {name}", flush=True)
        self.report.faults[name] += any(self.wait_for_web() and fault(self) for _ in range(10))

    def shuffled(self, faults):
        return self.random.sample(faults, len(faults))
