"""What a transport is given, and what it gives back."""

from typing import NamedTuple

from django.conf import settings
from django.core.mail import EmailMultiAlternatives

from alerts.models.ledger import Attempt, Notification

Outcome = Attempt.Outcome


class Letter(NamedTuple):
    """A row's message as it leaves, with its private link filled in."""

    row: Notification
    text: str
    html: str

    def as_mail(self) -> EmailMultiAlternatives:
        return EmailMultiAlternatives(
            self.row.subject,
            self.text,
            settings.DEFAULT_FROM_EMAIL,
            [self.row.recipient_email],
            alternatives=[(self.html, "text/html")],
            headers={"Message-ID": self.row.message_id, "Auto-Submitted": "auto-generated"},
        )


class Reply(NamedTuple):
    outcome: Outcome
    text: str
    crowded: bool = False  # the server takes mail, but not on one more connection
