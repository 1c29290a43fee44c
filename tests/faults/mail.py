"""An SMTP server that misbehaves, and keeps its own account of what it received."""

import asyncio
import re
import threading
from collections import Counter, deque
from email.parser import BytesHeaderParser
from typing import NamedTuple

from aiosmtpd.controller import Controller

from tests.faults.processes import PATIENCE, free_port, wait_until

NO_SUCH_DOMAIN = "@nowhere.example"
REFUSE_USER = "refuse a recipient for good"
DEFER_USER = "defer a recipient"
DEFER_DATA = "defer a message after DATA"
KEEP_AND_DROP = "keep a message and drop the line"
LOSE_AND_DROP = "lose a message and drop the line"
KEEP_AND_STALL = "keep a message and stall"
AFTER_DATA = [DEFER_DATA, KEEP_AND_DROP, LOSE_AND_DROP, KEEP_AND_STALL]
FAULTS = [REFUSE_USER, DEFER_USER, *AFTER_DATA]
RATE = 0.005


class Received(NamedTuple):
    message_id: str
    recipient: str
    about: str  # the job, target or schedule that its subject names


class UnreliableMail:
    def __init__(self, random):
        self.random, self.port = random, free_port()
        self.received, self.faults = [], Counter()
        self.planned = {"RCPT": deque(), "DATA": deque()}
        self.traps = {}
        self.stormy = False

    def start(self):
        self.controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="mail.example", ready_timeout=PATIENCE
        )
        self.controller.start()
        self.up = True

    def stop(self):
        self.up = False
        self.controller.stop()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        if self.up:
            self.stop()

    def storm(self):
        """Each fault once, then any of them now and then."""
        self.planned["RCPT"].append(DEFER_USER)
        self.planned["DATA"].extend(self.random.sample(AFTER_DATA, len(AFTER_DATA)))
        self.stormy = True

    def trap(self, command, action, supply):
        """Calls `action` on the name of a sender that waits for the answer to `command`. Gives that name."""
        caught, supplied = [], threading.Event()

        def spring(name):
            supplied.wait(PATIENCE)  # or the action could strike the supply
            action(name)
            caught.append(name)

        self.traps[command] = spring
        try:
            supply()
        finally:
            supplied.set()
        return wait_until(f"a message reaches {command}", lambda: caught)[0]

    def has_any(self, debts):
        return any((each.recipient, each.about) in debts for each in self.received[::-1])

    def fault_at(self, command, envelope, choices):
        if spring := self.traps.pop(command, None):
            spring(envelope.mail_from.partition("@")[0])
            return None
        fault = self.planned[command].popleft() if self.planned[command] else None
        if not fault and self.stormy and self.random.random() < RATE:
            fault = self.random.choice(choices)
        self.faults[fault] += 1
        return fault

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.endswith(NO_SUCH_DOMAIN):
            self.faults[REFUSE_USER] += 1
            return "550 No such user"
        if self.fault_at("RCPT", envelope, [DEFER_USER]):
            return "450 Try again later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        fault = self.fault_at("DATA", envelope, AFTER_DATA)
        if fault == DEFER_DATA:
            return "451 Try again later"
        if fault != LOSE_AND_DROP:
            headers = BytesHeaderParser().parsebytes(envelope.content)
            about = re.search(r"(job|target|schedule)-\d+|$", headers["Subject"])[0]
            self.received += [Received(headers["Message-ID"].strip(), to, about) for to in envelope.rcpt_tos]
        if fault == KEEP_AND_STALL:
            await asyncio.Event().wait()  # cancelled when the client gives up
        elif fault:
            server.transport.abort()
        return "250 Queued"
