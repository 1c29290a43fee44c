"""The columns of the records page."""

from django.contrib import admin
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from alerts.describing import about
from alerts.models.ledger import Notification

TONES = {"sent": "success", "failed": "danger", "pending": "warning"}
TWO_LINES = '{}<br><span class="dc-muted">{}</span>'
BADGE = '<span class="dc-badge dc-{}">{}</span> '


@admin.display(description=_("about"))
def subject_matter(row: Notification) -> str:
    return format_html(f'<div style="min-width: 17rem">{TWO_LINES}</div>', *about(row))


@admin.display(description=_("kind"))
def kind_and_project(row: Notification) -> str:
    return format_html(TWO_LINES, row.get_kind_display(), row.project or "")


@admin.display(description=_("recipient"))
def recipient(row: Notification) -> str:
    return format_html(TWO_LINES, row.recipient_label or "-", "" if row.channel_uid else row.recipient_email)


@admin.display(description=_("result"))
def outcome(row: Notification) -> str:
    steps = []
    if row.alert and row.alert.escalated_at:
        steps.append(("danger", _("Escalated")))
    if row.alert and row.alert.acknowledged_at:
        steps.append(("success", _("Acknowledged")))
    badges = format_html("{}{}", result_badge(row), format_html_join("", BADGE, steps))
    return format_html(TWO_LINES, badges, Truncator(row.error_text).chars(32)) if row.error else badges


def result_badge(row: Notification) -> str:
    return format_html(BADGE, TONES[row.result], row.get_result_display())
