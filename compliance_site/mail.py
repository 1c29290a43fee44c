from datetime import datetime

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification
from core.models import Membership
from core.tenancy.invitations import token_for


@composes(Kind.INVITATION)
def invitation(row: Notification) -> Message:
    expiry = timezone.localtime(datetime.fromisoformat(row.facts["expires_at"]))
    words = {
        "tenant": row.facts["title"],
        "by": row.facts["by"],
        "role": Membership.Role(row.facts["role"]).label,
        "time": f"{expiry:%Y-%m-%d %H:%M} ({row.time_zone})",
    }
    token = token_for(row.facts["invitation"], sent_to=row.recipient_email)
    return Message(
        subject=_("Join %(tenant)s on Duecourse") % words,
        paragraphs=[
            _("%(by)s invites you to join %(tenant)s. Your role would be: %(role)s.") % words,
            _("The link works once, until %(time)s. If you did not expect this, ignore it.") % words,
        ],
        private_link=(_("Accept the invitation"), reverse("invitation", args=[token])),
    )
