from datetime import date

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification
from support_end.models import Version, days_until


def time_left(days: int) -> str:
    if days < 0:
        return _("support has ended")
    if days == 0:
        return _("support ends today")
    return ngettext("support ends in %(days)d day", "support ends in %(days)d days", days) % {"days": days}


@composes(Kind.SUPPORT_END)
def support_reminder(row: Notification) -> Message:
    # Counted now, because the row may have waited for a mail server.
    days = days_until(date.fromisoformat(row.facts["support_end"]), row)
    return Message(
        subject=_("%(system)s %(version)s: %(left)s") % {**row.facts, "left": time_left(days)},
        paragraphs=[
            _("The last day of support for %(system)s %(version)s is %(support_end)s.") % row.facts,
            _("Tell its users in time, or move the date if support goes on."),
        ],
        links=[(_("Open the version"), Version(pk=row.facts["version_id"]).admin_url)],
    )
