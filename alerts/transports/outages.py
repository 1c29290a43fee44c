"""A destination that stalls would cost a whole time-out for every waiting message, and hold up the rest.

So after a fault this process leaves it alone for ten times as long as the fault took, and defers its
messages with the same cause.
"""

import time

from alerts.transports.letters import Outcome, Reply

LONGEST_REST = 60  # seconds

resting: dict[str, tuple[float, str]] = {}


def current(destination: str) -> Reply | None:
    until, cause = resting.get(destination, (0, ""))
    return Reply(Outcome.DEFERRED, cause) if time.monotonic() < until else None


def note(destination: str, started: float, reply: Reply) -> Reply:
    now = time.monotonic()
    resting[destination] = (now + min(10 * (now - started), LONGEST_REST), reply.text)
    return reply
