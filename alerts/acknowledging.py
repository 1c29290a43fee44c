"""Saying that an alert has been seen, which stops its escalation."""

from datetime import timedelta

from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from alerts.addresses import Address
from alerts.models.alerts import Acknowledgement, Alert
from alerts.models.ledger import Notification

LINK_LIFE = timedelta(days=14)
SALT = "duecourse.acknowledge"


def link_to(row: Notification) -> str:
    """Whoever holds this path can acknowledge in the recipient's name."""
    token = signing.TimestampSigner(salt=SALT, sep=".").sign(f"{row.tenant_id}-{row.uid.hex}")
    return f"/acknowledge/{token}/"


def read_link(token: str) -> tuple[int, str]:
    """The tenant, and the row's uid. Raises `signing.SignatureExpired` or `signing.BadSignature`."""
    tenant_id, uid = signing.TimestampSigner(salt=SALT, sep=".").unsign(token, LINK_LIFE).split("-")
    return int(tenant_id), uid


@transaction.atomic
def acknowledge(row: Notification, *, by: Address, via: Acknowledgement.Via) -> Acknowledgement:
    """Each person is recorded once, however often they press the button."""
    if row.alert_id is None:
        raise ValidationError(_("Only a finding alert can be acknowledged."), "not_an_alert")
    made, _created = Acknowledgement.objects.get_or_create(
        alert_id=row.alert_id,
        by=by.email.lower(),
        defaults={"notification": row, "name": by.label, "via": via},
    )
    Alert.objects.filter(pk=row.alert_id, acknowledged_at=None).update(acknowledged_at=made.at, awaited=False)
    return made
