"""Mailgun and the other providers that django-anymail knows."""

import time

from anymail.exceptions import AnymailAPIError, AnymailError
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from alerts.transports import outages
from alerts.transports.http import outcome_of_fault, outcome_of_status
from alerts.transports.letters import Letter, Outcome, Reply


def send(letter: Letter) -> Reply:
    if known := outages.current(settings.EMAIL_BACKEND):
        return known
    mail, started = letter.as_mail(), time.monotonic()
    try:
        mail.send()
    except ImproperlyConfigured as error:  # ops can mend it, like a refused sign-in
        return Reply(Outcome.DEFERRED, str(error))
    except AnymailAPIError as error:
        if error.status_code is None:
            reply = Reply(outcome_of_fault(error.__cause__), str(error))
            return outages.note(settings.EMAIL_BACKEND, started, reply)
        outcome = outcome_of_status(error.status_code)
        # An error with a 2xx status is an answer that could not be read.
        return Reply(Outcome.UNKNOWN if outcome == Outcome.ACCEPTED else outcome, str(error))
    except AnymailError as error:
        return Reply(Outcome.REFUSED, str(error))
    status = mail.anymail_status  # type: ignore[attr-defined]
    text = f"{', '.join(sorted(status.status))} {status.message_id or ''}"
    if status.status <= {"sent", "queued"}:
        return Reply(Outcome.ACCEPTED, text)
    return Reply(Outcome.UNKNOWN if "unknown" in status.status else Outcome.REFUSED, text)
