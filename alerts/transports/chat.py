"""Chat, paging and SMS through Apprise.

Only services that speak HTTP through `requests` are offered, because the URL guard sees nothing else.
Apprise says only whether a message was taken, so every failure counts as passing.
"""

import logging
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from alerts.transports.letters import Letter, Outcome, Reply
from core.outbound.http import guarded

SCHEMES = (
    "46elks bulksms clickatell clicksend dingtalk discord feishu gchat gotify gotifys json jsons lark line"
    " matrix matrixs mmost mmosts msgbird ntfy ntfys opsgenie pagerduty plivo pover rocket rockets signal"
    " signals signl4 sinch slack sns tgram threema twilio vonage webex wecombot workflow workflows zulip"
)
# Others can name a file on this machine, or hold a worker for as long as they like.
OPTIONS = "apikey channel format from mode overflow priority region source tags thread to token topic"
TAKEN = gettext_noop("The service accepted the message.")
NOT_TAKEN = gettext_noop("The service could not be reached, or did not accept the message.")


def service_for(url: str) -> Any:
    try:
        import apprise
    except ImportError:
        raise ValidationError(_("Chat and SMS need Apprise: pip install apprise"), "unavailable") from None
    # Its log lines quote URLs and replies.
    logging.getLogger("apprise").disabled = True
    if url.partition("://")[0].lower() not in SCHEMES.split():
        raise ValidationError(
            _("The address must start with one of: %(names)s."),
            "scheme",
            {"names": ", ".join(SCHEMES.split())},
        )
    parsed = apprise.plugins.url_to_dict(url)  # type: ignore[no-untyped-call]
    if parsed and (others := parsed["qsd"].keys() - set(OPTIONS.split())):
        raise ValidationError(_("The option “%(name)s” is not allowed."), "option", {"name": min(others)})
    if not parsed or (service := apprise.Apprise.instantiate(url)) is None:
        raise ValidationError(_("Apprise cannot read this address."), "invalid")
    return service


def send(letter: Letter, url: str) -> Reply:
    service = service_for(url)
    try:
        with guarded():
            taken = service.notify(body=letter.text, title=letter.row.subject, body_format="text")
    except ValidationError:
        raise  # the guard's refusal
    except Exception as error:  # its text might quote the URL
        return Reply(Outcome.DEFERRED, f"Apprise: {type(error).__name__}")
    return Reply(Outcome.ACCEPTED, TAKEN) if taken else Reply(Outcome.DEFERRED, NOT_TAKEN)
