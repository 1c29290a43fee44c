"""The wording of finding alerts, their escalations and the test mail."""

from django.utils.translation import gettext as _

from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification


@composes(Kind.TEST)
def test_message(row: Notification) -> Message:
    return Message(
        _("Test message from Duecourse"),
        [_("%(name)s asked for this test. Messages from Duecourse reach you.") % {"name": row.facts["by"]}],
    )
