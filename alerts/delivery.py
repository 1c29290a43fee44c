"""Sends what the ledger owes.

An attempt is committed before its message leaves, and the answer after. A worker that dies in between
leaves the attempt `unknown`, and the message is sent again: it may arrive twice, but it is never lost.
"""

import logging
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from alerts import rendering, transports
from alerts.messages import Message
from alerts.models.ledger import Attempt, Notification
from alerts.retrying import requeue
from alerts.transports.letters import Outcome, Reply
from alerts.transports.smtp import hang_up
from alerts.turns import claim_next
from core.tenancy.identity import in_tenant
from core.work import leases
from core.work.queues import stopping

log = logging.getLogger(__name__)
Result = Notification.Result

RETRY_FOR = timedelta(hours=24)
LONGEST_WAIT = 60  # times the first
MOST_CRASHES = 10
REVIVE_WITHIN = timedelta(days=30)

# Stored in English, and translated for each reader.
NO_SERVER = gettext_noop("No mail server is configured. Set EMAIL_URL.")
BAD_ADDRESS = gettext_noop("This is not a valid email address.")
INTERRUPTED = gettext_noop("The worker stopped before the server's answer was stored.")


class Crowded(Exception):
    """The server has no room for this thread's connection, so it leaves the queue to the others."""


def deliver_next() -> bool:
    row = None if stopping.is_set() else claim_next()
    if row is None:
        hang_up()
        return False
    with in_tenant(row.tenant_id):
        try:
            deliver(row)
        except Crowded:
            return False
        except leases.LeaseLost:
            log.warning("Another worker has taken over notification %s.", row.pk)
    return True


def deliver(row: Notification) -> None:
    if row.tries > 1 and close_interrupted(row) and keeps_crashing(row):
        return fail(row, INTERRUPTED)
    try:
        message = None if row.message_id else rendering.compose(row)
        wording = rendering.render(row, message) if message else {}
    except leases.OUTAGES:
        raise  # the database is away, which is no fault of this row
    except Exception as error:
        log.exception("Notification %s could not be composed.", row.pk)
        return fail(row, f"The message could not be composed: {error!r}")
    if not row.channel_uid:
        if not transports.mail_configured():
            return fail(row, NO_SERVER, unconfigured=True, **wording)
        if not is_address(row.recipient_email):
            return fail(row, BAD_ADDRESS, **wording)
    return try_once(row, message, wording)


def try_once(row: Notification, message: Message | None, wording: Mapping[str, Any]) -> None:
    with transaction.atomic():
        leases.renew(
            row,
            message_id=row.message_id or rendering.new_message_id(row),
            retry_until=row.retry_until or timezone.now() + RETRY_FOR,
            **wording,
        )
        attempt = Attempt.objects.create(notification=row)
    with leases.holding(row):
        reply = send(row, message)
    settle(row, attempt, reply)
    if reply.crowded:
        raise Crowded


def send(row: Notification, message: Message | None) -> Reply:
    try:
        return transports.send(rendering.letter_for(row, message))
    except leases.OUTAGES:
        raise
    except Exception as error:
        log.exception("Notification %s could not be sent.", row.pk)
        hang_up(politely=False)
        return Reply(Outcome.REFUSED, f"The message could not be sent: {error!r}")


@transaction.atomic
def settle(row: Notification, attempt: Attempt, reply: Reply) -> None:
    now, text = timezone.now(), rendering.one_line(reply.text)[:2000]
    assert row.retry_until
    if reply.outcome == Outcome.ACCEPTED:
        leases.finish(row, result=Result.SENT, sent_at=now, error="")
    elif reply.outcome == Outcome.REFUSED or now >= row.retry_until:
        fail(row, text)
    else:
        wait = timedelta(seconds=settings.EMAIL_RETRY_SECONDS * min(2 ** (row.tries - 1), LONGEST_WAIT))
        leases.postpone(row, now if reply.crowded else min(now + wait, row.retry_until), error=text)
    Attempt.objects.filter(pk=attempt.pk).update(finished_at=now, outcome=reply.outcome, reply=text)


def fail(row: Notification, error: str, **fields: Any) -> None:
    leases.finish(row, result=Result.FAILED, error=error, **fields)


@transaction.atomic
def close_interrupted(row: Notification) -> int:
    leases.renew(row)  # or a stalled worker would close the attempt of the one that took over
    return row.attempts.filter(finished_at=None).update(finished_at=timezone.now(), reply=INTERRUPTED)


def keeps_crashing(row: Notification) -> bool:
    return row.tries > MOST_CRASHES and row.attempts.filter(reply=INTERRUPTED).count() >= MOST_CRASHES


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return True


def revive_unconfigured() -> None:
    if transports.mail_configured():
        recent = timezone.now() - REVIVE_WITHIN
        requeue(Notification.objects.filter(unconfigured=True, created_at__gte=recent))
