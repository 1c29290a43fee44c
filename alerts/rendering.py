"""Turns a row into text and HTML, in its recipient's language and zone."""

from email.utils import parseaddr
from functools import cache
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.html import escape
from django.utils.module_loading import autodiscover_modules

from alerts.messages import COMPOSERS, Composer, Message
from alerts.models.ledger import Notification
from alerts.transports.letters import Letter

LONGEST_SUBJECT = 250


@cache
def composers() -> dict[str, Composer]:
    autodiscover_modules("mail")
    return COMPOSERS


def compose(row: Notification) -> Message:
    with translation.override(row.language), timezone.override(row.time_zone):
        return composers()[row.kind](row)


def stand_in(row: Notification) -> str:
    """What the ledger keeps in place of a private link, since every participant can read the ledger."""
    return f"/private-link/{row.uid}/"


def render(row: Notification, message: Message) -> dict[str, str]:
    """The row's subject, body and HTML."""
    private = [(message.private_link[0], stand_in(row))] if message.private_link else []
    with translation.override(row.language):
        subject = one_line(message.subject)[:LONGEST_SUBJECT]
        context: dict[str, Any] = {
            "subject": subject,
            "language": row.language,
            "paragraphs": message.paragraphs,
            "table": [[one_line(cell) for cell in cells] for cells in message.table],
            "links": [(label, settings.SITE_URL + path) for label, path in (*private, *message.links)],
        }
        body, html = (render_to_string(f"alerts/mail.{form}", context) for form in ("txt", "html"))
    return {"subject": subject, "body": body.replace("\0", ""), "html": html.replace("\0", "")}


def one_line(text: object) -> str:
    return " ".join(str(text).replace("\0", "").split())


def new_message_id(row: Notification) -> str:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return f"<{row.uid.hex}@{domain.encode('idna').decode() or 'localhost'}>"


def letter_for(row: Notification, message: Message | None) -> Letter:
    """The stored message, made ready to leave. Pass `message` if it was just composed."""
    withheld = stand_in(row)
    if withheld in row.body and (link := (message or compose(row)).private_link):
        return Letter(row, row.body.replace(withheld, link[1]), row.html.replace(withheld, escape(link[1])))
    return Letter(row, row.body, row.html)
