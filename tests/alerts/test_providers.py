from urllib.parse import parse_qs

import pytest

from compliance_site.settings.mail import mail_settings
from tests.alerts.ledger import deliver, outcomes, owe

pytest.importorskip("anymail", reason="django-anymail is an optional extra")


@pytest.fixture
def mailgun(receiver, settings):
    receiver.answer = {"id": "<1@mail.example>", "message": "Queued. Thank you."}
    settings.EMAIL_URL = (
        f"anymail+mailgun://?api_key=key+1&sender_domain=mail.example&api_url=http://{receiver.host}/v3"
    )
    for name, value in mail_settings(settings.EMAIL_URL).items():
        setattr(settings, name, value)
    return receiver


def test_mailgun_gets_text_html_and_our_message_id(project, mailgun):
    deliver(row := owe(project))
    (request,) = mailgun.requests
    form = parse_qs(request.body.decode())
    assert request.path == "/v3/mail.example/messages"
    assert (form["text"], form["html"], form["h:Message-Id"]) == ([row.body], [row.html], [row.message_id])
    assert (row.result, row.attempts.get().reply) == ("sent", "queued <1@mail.example>")


@pytest.mark.parametrize(
    ("status", "result", "outcome"),
    [
        (400, "failed", "refused"),
        (401, "pending", "deferred"),
        (429, "pending", "deferred"),
        (503, "pending", "deferred"),
        (None, "pending", "unknown"),
        (200, "pending", "unknown"),
    ],
)
def test_passing_and_permanent_errors_are_told_apart(project, mailgun, status, result, outcome):
    mailgun.status, mailgun.answer = status, {"message": "Not today"}
    deliver(row := owe(project))
    assert (row.result, outcomes(row)) == (result, [outcome])
    assert "key+1" not in row.error


def test_a_provider_that_cannot_be_reached_is_tried_again(project, mailgun):
    mailgun.stop()
    deliver(row := owe(project))
    assert (row.result, outcomes(row)) == ("pending", ["deferred"])


def test_a_missing_key_waits_for_ops(project, mailgun, settings):
    del settings.ANYMAIL["MAILGUN_API_KEY"]
    deliver(row := owe(project))
    assert (row.result, "MAILGUN_API_KEY" in row.error) == ("pending", True)
