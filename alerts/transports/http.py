"""How an HTTP exchange ended, for webhooks and mail providers alike."""

from requests import ReadTimeout
from urllib3.exceptions import ProtocolError

from alerts.transports.letters import Outcome

PASSING = (401, 403, 408, 425, 429)  # a refused sign-in, or a busy server


def outcome_of_status(status: int) -> Outcome:
    if status // 100 == 2:
        return Outcome.ACCEPTED
    return Outcome.DEFERRED if status >= 500 or status in PASSING else Outcome.REFUSED


def outcome_of_fault(error: BaseException | None) -> Outcome:
    """Once the request has left, a broken line does not say whether it was taken."""
    causes = (error, *error.args) if error else ()
    left = any(isinstance(cause, ReadTimeout | ProtocolError) for cause in causes)
    return Outcome.UNKNOWN if left else Outcome.DEFERRED
