"""What a person can do about a message that did not arrive."""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.models.ledger import Kind, Notification
from core.work.queues import wake

Result = Notification.Result
SAME_MESSAGE = (
    "project_id",
    "kind",
    "occurrence",
    "stage",
    "language",
    "time_zone",
    "facts",
    "priority",
    "run_id",
    "alert_id",
)


def requeue(rows: QuerySet[Notification]) -> int:
    """Try now, and for another day, those of the rows that are neither sent nor on their way."""
    waiting = rows.filter(result__in=[Result.FAILED, Result.PENDING], lease=None).exclude(recipient_email="")
    count = waiting.update(
        result=Result.PENDING, available_at=timezone.now(), tries=0, retry_until=None, unconfigured=False
    )
    if count:
        wake("mail")
    return count


def can_retry(row: Notification) -> bool:
    return bool(row.error and row.recipient_email and not row.lease)


def retry(row: Notification) -> None:
    if not row.recipient_email:
        raise ValidationError(_("This record has no address. Resend it to one."), "no_address")
    if not requeue(Notification.objects.filter(pk=row.pk)):
        raise ValidationError(_("This message has been sent, or is on its way."), "not_failed")


def can_resend(row: Notification) -> bool:
    # An invitation admits whoever holds it, so it goes only to the address that was invited.
    return row.result == Result.FAILED and row.kind != Kind.INVITATION and not row.channel_uid


def resend(row: Notification, *, to: str) -> Notification:
    """The failed row stays as it is; a new one, linked to it, carries the message."""
    if not can_resend(row):
        raise ValidationError(_("Only a failed mail other than an invitation can be resent."), "not_failed")
    try:
        validate_email(to)
    except ValidationError as error:
        raise ValidationError({"email": error}) from None
    same = {name: getattr(row, name) for name in SAME_MESSAGE}
    label = row.recipient_label if row.recipient_email else to
    try:
        with transaction.atomic():
            copy = Notification.objects.create(
                original=row, recipient_email=to, recipient_label=label, **same
            )
    except IntegrityError:
        taken = ValidationError(_("This address already has a record of this message."), "unique")
        raise ValidationError({"email": taken}) from None
    wake("mail")
    return copy
