"""Saving a channel, and sending a test message."""

import re
import secrets
from base64 import b64encode
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from alerts.addresses import Address
from alerts.ledger import record
from alerts.models.channels import Channel
from alerts.models.ledger import Kind, Notification
from core.models import Membership, Project
from core.outbound.guard import endpoint_of, validate_url
from core.outbound.secrets import encrypt

# 24 to 64 bytes in base64, as Standard Webhooks asks.
SECRET = re.compile(r"whsec_([A-Za-z0-9+/]{4}){8,21}([A-Za-z0-9+/]{2}(==)?|[A-Za-z0-9+/]{3}=?)?")


def new_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


def save_channel(channel: Channel, *, url: str = "", secret: str = "") -> Channel:
    """An empty URL or secret keeps the stored one."""
    channel.clean_fields(exclude=["destination", "encrypted_url"])
    if url:
        try:
            channel.destination = destination_of(url, channel.service)
        except ValidationError as error:
            raise ValidationError({"url": error}) from None
        channel.encrypted_url = encrypt(url)
    elif not Channel.objects.filter(pk=channel.pk, service=channel.service).exists():
        raise ValidationError({"url": ValidationError(_("Enter the channel's address."), "required")})
    if channel.service == Channel.Service.WEBHOOK and (secret or not channel.encrypted_secret):
        if not SECRET.fullmatch(secret):
            cause = _("A signing secret is whsec_ followed by 24 to 64 random bytes in base64.")
            raise ValidationError({"secret": ValidationError(cause, "invalid")})
        channel.encrypted_secret = encrypt(secret)
    channel.save()
    return channel


def destination_of(url: str, service: str) -> str:
    if service == Channel.Service.WEBHOOK:
        validate_url(url)
        return endpoint_of(url).host
    from alerts.transports.chat import service_for  # loads requests, which no command needs at start-up

    return str(service_for(url).service_name)


def send_test(to: Address, *, by: Membership, project: Project | None = None) -> Notification:
    occurrence = f"test:{uuid4()}"
    record(
        Kind.TEST,
        tenant=by.tenant,
        project=project,
        occurrence=occurrence,
        stage="test",
        to=[to],
        facts={"by": str(by)},
    )
    return Notification.objects.get(kind=Kind.TEST, occurrence=occurrence)
