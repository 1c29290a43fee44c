import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import time_machine
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.db import connection

from alerts.delivery import deliver_next
from alerts.transports import outages
from alerts.transports.smtp import line
from tests.alerts.ledger import deliver, later, outcomes, owe
from tests.smtp import MailServer, free_port

ENGINEER = "engineer@example.com"


class FaultyServer(MailServer):
    drop_after_data = False
    data_reply = None
    connections = 0

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.connections += 1
        return responses

    async def handle_DATA(self, server, session, envelope):
        if self.data_reply:
            return self.data_reply
        reply = await super().handle_DATA(server, session, envelope)
        if self.drop_after_data:
            server.transport.abort()
        return reply


@pytest.fixture
def server(smtp, settings):
    """Signs in only those who know the password, if they try."""
    server = FaultyServer()
    server.controller = Controller(
        server,
        hostname="127.0.0.1",
        port=server.port,
        server_hostname="mail.example",
        auth_require_tls=False,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"right", handled=False),
    )
    server.controller.start()
    settings.EMAIL_PORT = server.port
    yield server
    server.controller.stop()


def test_a_refused_address_fails_with_the_reply_and_the_rest_share_its_connection(project, server):
    server.replies["gone@example.com"] = "550 5.1.1 no such user"
    gone, *others = owe(project, "gone@example.com"), owe(project), owe(project)
    deliver(gone, *others)
    assert (gone.result, gone.error, outcomes(gone)) == ("failed", "550 5.1.1 no such user", ["refused"])
    assert ([row.result for row in others], server.connections) == (["sent", "sent"], 1)


@pytest.mark.parametrize(
    ("reply", "result"), [("451 busy", "pending"), ("554 spam", "failed"), ("530 sign in", "pending")]
)
def test_the_reply_to_the_content_decides(project, server, reply, result):
    server.data_reply = reply
    deliver(row := owe(project))
    assert (row.result, row.error, row.sent_at) == (result, reply, None)


def test_a_passing_fault_backs_off_for_24_hours_and_then_fails(project, smtp):
    smtp.replies[ENGINEER] = "450 mailbox busy"
    deliver(row := owe(project))
    waits = []
    while row.result == "pending":
        wait = (row.next_try_at - row.attempts.last().finished_at).total_seconds()
        waits.append(round(wait / 60))
        with time_machine.travel(row.next_try_at):
            deliver(row)
    assert waits[:8] == [1, 2, 4, 8, 16, 32, 60, 60]
    assert (sum(waits), row.result, row.error) == (24 * 60, "failed", "450 mailbox busy")


def test_a_line_that_drops_after_data_is_unknown_and_the_same_mail_goes_again(project, server):
    server.drop_after_data = True
    deliver(row := owe(project))
    assert row.result == "pending"
    server.drop_after_data = False
    with later(minutes=2):
        deliver(row)
    assert (row.result, row.error, outcomes(row)) == ("sent", "", ["unknown", "accepted"])
    assert [mail["Message-ID"] for mail in server.messages] == [row.message_id] * 2


def test_a_refused_sign_in_waits_for_the_right_password(project, server, settings):
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "user", "wrong"
    deliver(row := owe(project))
    assert (row.result, "535" in row.error) == ("pending", True)
    settings.EMAIL_HOST_PASSWORD = "right"
    outages.resting.clear()
    with later(minutes=2):
        deliver(row)
    assert row.result == "sent"


def test_with_no_connection_each_mail_is_tried_once_and_the_worker_rests(project, smtp, settings):
    settings.EMAIL_PORT = free_port()
    rows = [owe(project) for _ in range(3)]
    deliver(*rows)
    assert [(row.result, outcomes(row)) for row in rows] == [("pending", ["deferred"])] * 3
    assert "Connection refused" in rows[0].error


def test_a_server_that_stalls_costs_one_time_out_for_all_waiting_mail(project, smtp, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_PORT, settings.EMAIL_TIMEOUT = silent.getsockname()[1], 0.5
        rows = [owe(project) for _ in range(3)]
        deliver(*rows)
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert all(row.result == "pending" and "timed out" in row.error for row in rows)


def test_a_connection_that_went_stale_is_replaced_at_no_cost_to_the_mail(project, server):
    _, second = owe(project), owe(project)
    deliver_next()
    line.client.getreply()
    line.client.sock.shutdown(socket.SHUT_RDWR)
    deliver(second)
    assert (outcomes(second), server.connections) == (["accepted"], 2)


@pytest.mark.django_db(transaction=True)
def test_a_connection_too_many_leaves_its_mail_to_the_others_with_no_wait(project, server):
    def one_more():
        try:
            return deliver_next()
        finally:
            connection.close()

    deliver(owe(project, "first@example.com"))
    row = owe(project)
    server.data_reply = "432 Concurrent connections limit exceeded"
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(one_more).result() is False
    server.data_reply = None
    deliver(row)
    assert outcomes(row) == ["deferred", "accepted"]


def test_a_server_with_no_tls_gets_nothing_when_tls_is_asked_for(project, smtp, settings):
    settings.EMAIL_USE_TLS = True
    deliver(row := owe(project))
    assert (row.result, smtp.messages) == ("pending", [])
    assert "STARTTLS" in row.error
