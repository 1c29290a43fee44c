"""SMTP, one command at a time: Django's backend drops the server's reply and hides where a line broke.

Each thread keeps its connection for as long as it finds work.
"""

import smtplib
import threading
import time
from contextlib import suppress
from email.utils import parseaddr

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address

from alerts.transports import outages
from alerts.transports.letters import Letter, Outcome, Reply

SIGN_IN_REFUSALS = (530, 534, 535, 538)  # permanent by their number, but ops can mend them


class Line(threading.local):
    backend: EmailBackend | None = None
    server = ""


line = Line()


def send(letter: Letter) -> Reply:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    if known := outages.current(server):
        return known
    content = letter.as_mail().message().as_bytes(linesep="\r\n")
    recipient = sanitize_address(letter.row.recipient_email, "utf-8")
    started = time.monotonic()
    try:
        client, answer = begin(server)
    except OSError as error:
        hang_up(politely=False)
        return outages.note(server, started, Reply(Outcome.DEFERRED, f"{server}: {cause(error)}"))
    broken = Outcome.DEFERRED
    try:
        if answer[0] == 250:
            answer = client.rcpt(recipient)
        if answer[0] in (250, 251):
            broken = Outcome.UNKNOWN
            answer = client.data(content)
            if answer[0] // 100 == 2:
                return Reply(Outcome.ACCEPTED, spell(*answer))
            if answer[0] // 100 not in (4, 5):
                raise smtplib.SMTPServerDisconnected(spell(*answer))
    except smtplib.SMTPDataError as refusal:
        answer = (refusal.smtp_code, refusal.args[1])
    except OSError as error:
        hang_up(politely=False)
        return Reply(broken, f"{server}: {cause(error)}")
    try:
        client.rset()
    except OSError:
        hang_up(politely=False)
    permanent = answer[0] // 100 == 5 and answer[0] not in SIGN_IN_REFUSALS
    return Reply(Outcome.REFUSED if permanent else Outcome.DEFERRED, spell(*answer))


def begin(server: str) -> tuple[smtplib.SMTP, tuple[int, bytes]]:
    """Name the sender on the open connection, or on a new one if the server has had enough of that."""
    sender = parseaddr(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8"))[1]
    if line.backend and line.server == server:
        with suppress(OSError):
            client, answer = name_sender(line.backend, sender)
            if answer[0] == 250:
                return client, answer
    hang_up(politely=False)
    line.backend, line.server = EmailBackend(), server
    line.backend.open()
    return name_sender(line.backend, sender)


def name_sender(backend: EmailBackend, sender: str) -> tuple[smtplib.SMTP, tuple[int, bytes]]:
    client = backend.connection
    assert client
    client.ehlo_or_helo_if_needed()
    return client, client.mail(sender, ["BODY=8BITMIME"] if client.has_extn("8bitmime") else [])


def hang_up(*, politely: bool = True) -> None:
    backend, line.backend = line.backend, None
    if backend and backend.connection:
        if politely:
            with suppress(OSError):
                backend.connection.quit()
        backend.connection.close()


def spell(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def cause(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return spell(error.smtp_code, error.smtp_error)
    return error.strerror or str(error)
