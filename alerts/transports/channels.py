"""A project's channels. Their URLs hold secrets, so no reply quotes one, nor an error that might."""

import json
import time

import requests
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_noop
from standardwebhooks import Webhook

from alerts.models.channels import Channel
from alerts.transports import chat, outages
from alerts.transports.http import outcome_of_fault, outcome_of_status
from alerts.transports.letters import Letter, Outcome, Reply
from core.outbound.http import session
from core.outbound.secrets import decrypt

GONE = gettext_noop("This channel has been removed or switched off.")


def send(letter: Letter) -> Reply:
    uid = letter.row.channel_uid
    if not (channel := Channel.objects.filter(uid=uid, enabled=True).select_related("project").first()):
        return Reply(Outcome.REFUSED, GONE)
    if known := outages.current(channel.encrypted_url):
        return known
    started = time.monotonic()
    try:
        url = decrypt(channel.encrypted_url)
        reply = (
            post(letter, channel, url)
            if channel.service == Channel.Service.WEBHOOK
            else chat.send(letter, url)
        )
    except ValidationError as refusal:
        return Reply(Outcome.REFUSED, " ".join(refusal.messages))
    except requests.RequestException as error:
        reply = Reply(outcome_of_fault(error), f"{channel.destination}: {type(error).__name__}")
    if reply.outcome in (Outcome.DEFERRED, Outcome.UNKNOWN):
        outages.note(channel.encrypted_url, started, reply)
    return reply


def post(letter: Letter, channel: Channel, url: str) -> Reply:
    """Signed as Standard Webhooks. The id is the same on every try, so a receiver can drop a repeat."""
    row, now = letter.row, timezone.now()
    data = {"project": channel.project.key, "stage": row.stage, "subject": row.subject, "text": letter.text}
    run = {"run": str(row.run.uid)} if row.run else {}
    body = json.dumps(
        {"type": row.kind, "timestamp": row.created_at.isoformat(), "data": row.facts | run | data}
    )
    headers = {
        "Content-Type": "application/json",
        "webhook-id": str(row.uid),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(decrypt(channel.encrypted_secret)).sign(str(row.uid), now, body),
    }
    with (
        session() as client,
        client.post(url, body, headers=headers, allow_redirects=False, stream=True) as answer,
    ):
        return Reply(outcome_of_status(answer.status_code), f"HTTP {answer.status_code} {answer.reason}")
