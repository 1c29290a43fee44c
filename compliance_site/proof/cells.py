"""The pieces that the report's tables are made of. Whatever is not marked safe here is escaped."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from alerts.cases.mail import local
from alerts.models.ledger import Notification
from compliance_site.proof.files import mail_path
from compliance_site.proof.scope import Scope


class Table(NamedTuple):
    title: str
    intro: str
    headings: Sequence[str]
    rows: Iterable[Sequence[object]]
    level: int = 2


def lines(parts: Iterable[object]) -> SafeString:
    return mark_safe("".join(f"<p>{conditional_escape(str(part))}</p>" for part in parts if part))


def marked(text: object, tone: str) -> SafeString:
    return format_html('<b class="{}">{}</b>', tone, text)


def linked(scope: Scope, text: object, path: str) -> object:
    return format_html('<a href="{}">{}</a>', path, text) if path in scope.held else text


def recipient(row: Notification) -> str:
    if row.channel_uid or row.recipient_label in ("", row.recipient_email):
        return row.recipient_label or row.recipient_email
    return f"{row.recipient_label} <{row.recipient_email}>"


def delivery(scope: Scope, row: Notification) -> object:
    if row.sent_at:
        return linked(scope, local(row.sent_at), mail_path(row))
    return format_html("{} {}", marked(_("Not sent"), "dc-danger"), row.error_text)
