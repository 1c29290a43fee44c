import threading

import pytest
from django.db import connection
from django.utils import timezone

from alerts import transports
from alerts.delivery import deliver_next, revive_unconfigured
from alerts.messages import COMPOSERS, Message
from alerts.models.ledger import Attempt, Kind, Notification
from alerts.rendering import composers
from core.tenancy.identity import in_tenant, nobody, system
from core.work.queues import stopping
from tests.alerts.ledger import deliver, later, outcomes, owe
from tests.factories import ProjectFactory, TenantFactory
from tests.smtp import text_of


@pytest.fixture
def word(monkeypatch):
    composers()
    return lambda kind, composer: monkeypatch.setitem(COMPOSERS, kind, composer)


def test_a_sent_mail_is_kept_with_the_servers_reply(project, smtp):
    row = owe(project)
    with nobody():
        assert deliver_next()
    deliver(row)
    (mail,) = smtp.messages
    assert (row.result, row.error) == ("sent", "")
    assert (mail["Subject"], mail["Message-ID"]) == (row.subject, row.message_id)
    assert text_of(mail).splitlines() == row.body.splitlines()
    assert mail.get_body(["html"]).get_content().splitlines() == row.html.splitlines()
    assert [(attempt.outcome, attempt.reply) for attempt in row.attempts.all()] == [
        ("accepted", "250 queued as 1")
    ]


def test_mail_is_in_the_recipients_language_and_zone_else_the_tenants(project, smtp, word):
    owe(project, "zh@example.com", language="zh-hant")
    word(Kind.SUPPORT_END, lambda row: Message(timezone.get_current_timezone_name(), []))
    owe(project, "berlin@example.com", Kind.SUPPORT_END, time_zone="Europe/Berlin")
    owe(project, "taipei@example.com", Kind.SUPPORT_END)
    deliver()
    assert [mail["Subject"] for mail in smtp.messages] == [
        "Duecourse 測試訊息",
        "Europe/Berlin",
        "Asia/Taipei",
    ]


def test_users_text_can_add_no_header_and_no_markup(project, smtp, word):
    text = "x\r\nBcc: other@example.com\u2028<b>bold</b>\r\n.\r\n"
    word(Kind.TEST, lambda row: Message(text, [text], [["head"], [text]]))
    owe(project)
    deliver()
    (mail,) = smtp.messages
    assert (mail.recipients, mail["Bcc"]) == (["engineer@example.com"], None)
    assert "<b>" not in mail.get_body(["html"]).get_content()


@pytest.mark.parametrize(
    "address", ["no-at-sign", "a@example.com\r\nRCPT TO:<b@example.com>", "a@example.com, b@example.com"]
)
def test_a_malformed_address_fails_and_holds_up_nobody(project, smtp, address):
    bad, good = owe(project, address), owe(project)
    deliver(bad, good)
    assert (bad.result, good.result, len(smtp.messages)) == ("failed", "sent", 1)


def test_a_composer_that_breaks_holds_up_nobody(project, smtp):
    bad, good = owe(project, facts={}), owe(project)
    deliver(bad, good)
    assert (bad.result, good.result) == ("failed", "sent")
    assert "could not be composed" in bad.error


def test_alerts_go_ahead_of_reminders(project, smtp, word):
    for kind in (Kind.JOB_REMINDER, Kind.SUPPORT_END, Kind.SCAN_ALERT):
        word(kind, lambda row: Message(row.kind, []))
        owe(project, kind=kind)
    deliver()
    assert [mail["Subject"] for mail in smtp.messages] == ["scan_alert", "support_end", "job_reminder"]


def test_a_tenant_with_a_backlog_starves_no_other(project, smtp):
    for _ in range(5):
        owe(project)
    with in_tenant(TenantFactory().pk):
        owe(ProjectFactory(), "other@example.com")
    deliver()
    assert ["other@example.com"] in [mail.recipients for mail in smtp.messages[:2]]


def test_a_stopping_worker_takes_no_more(project, smtp):
    owe(project)
    stopping.set()
    try:
        assert not deliver_next()
    finally:
        stopping.clear()
    assert deliver_next()


@pytest.mark.parametrize("backend", ["console", "dummy", "filebased", "locmem"])
def test_a_backend_that_is_no_server_never_counts_as_sent(project, settings, backend):
    settings.EMAIL_URL, settings.EMAIL_BACKEND = "set", f"django.core.mail.backends.{backend}.EmailBackend"
    deliver(row := owe(project))
    assert (row.result, row.error, outcomes(row)) == (
        "failed",
        "No mail server is configured. Set EMAIL_URL.",
        [],
    )


def test_the_last_30_days_go_out_once_a_server_is_configured(project, request):
    with later(days=-31):
        old = owe(project)
    recent = owe(project)
    deliver()
    smtp = request.getfixturevalue("smtp")
    with system("sweep"):
        revive_unconfigured()
    deliver(old, recent)
    assert (old.result, recent.result, len(smtp.messages)) == ("failed", "sent", 1)


def crash(letter):
    raise SystemExit


def test_a_worker_that_dies_leaves_an_unknown_attempt_and_the_mail_goes_again(project, smtp, monkeypatch):
    row = owe(project)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(transports, "send", crash)
        deliver_next()
    assert not deliver_next()
    with later(minutes=6):
        deliver(row)
    assert (row.result, outcomes(row)) == ("sent", ["unknown", "accepted"])
    assert not Attempt.objects.filter(finished_at=None).exists()


def test_a_mail_that_kills_every_worker_is_given_up(project, smtp, monkeypatch):
    row = owe(project)
    monkeypatch.setattr(transports, "send", crash)
    for turn in range(10):
        with later(minutes=6 * turn), pytest.raises(SystemExit):
            deliver_next()
    with later(hours=2):
        deliver(row)
    assert (row.result, outcomes(row)) == ("failed", ["unknown"] * 10)


def test_a_worker_that_lost_its_lease_sends_nothing(project, smtp, word):
    def stall(row):
        word(Kind.TEST, lambda row: Message("Hello", []))
        with later(minutes=6):
            deliver()
        return Message("Hello", [])

    word(Kind.TEST, stall)
    deliver(row := owe(project))
    assert (len(smtp.messages), outcomes(row)) == (1, ["accepted"])


@pytest.mark.django_db(transaction=True)
def test_workers_woken_at_once_send_each_mail_once(project, smtp):
    def work():
        deliver()
        connection.close()

    for number in range(12):
        owe(project, f"user{number}@example.com")
    workers = [threading.Thread(target=work) for _ in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert len(smtp.messages) == Notification.objects.filter(result="sent").count() == 12
