"""SMTP, one command at a time: Django's backend drops the server's reply and hides where a line broke.

Each thread keeps its connection for as long as it finds work.
"""

import smtplib
import threading
import time
from contextlib import suppress

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address
from django.utils.encoding import force_bytes

from alerts.transports import outages
from alerts.transports.letters import Letter, Outcome, Reply

SIGN_IN_REFUSALS = (530, 534, 535, 538)  # permanent by their number, but ops can mend them
TOO_MANY_CONNECTIONS = (421, 432)
LATELY_SECONDS = 5


class Line(threading.local):
    client: smtplib.SMTP | None = None  # between messages, it has sent MAIL and not read the answer
    server = ""


line = Line()
last_accepted: dict[tuple[str, int], float] = {}  # by server and thread


def send(letter: Letter) -> Reply:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    if known := outages.current(server):
        return known
    content = letter.as_mail().message().as_bytes(linesep="\r\n")  # type: ignore[call-arg]
    recipient = sanitize_address(letter.row.recipient_email, "utf-8")
    started = time.monotonic()
    try:
        client, answer = begin(server)
    except OSError as error:
        hang_up(politely=False)
        reply = Reply(Outcome.DEFERRED, f"{server}: {cause(error)}", others_get_through(server))
        return reply if reply.crowded else outages.note(server, started, reply)
    broken = Outcome.DEFERRED
    try:
        if answer[0] == 250:
            answer = client.rcpt(recipient)
        if answer[0] in (250, 251):
            broken = Outcome.UNKNOWN
            answer = client.data(content)
            if answer[0] // 100 == 2:
                last_accepted[server, threading.get_ident()] = time.monotonic()
                prepare_next(client, reset=False)
                return Reply(Outcome.ACCEPTED, spell(*answer))
            if answer[0] // 100 not in (4, 5):
                raise smtplib.SMTPServerDisconnected(spell(*answer))
    except smtplib.SMTPDataError as refusal:
        answer = refusal.smtp_code, force_bytes(refusal.smtp_error)
    except OSError as error:
        hang_up(politely=False)
        return Reply(broken, f"{server}: {cause(error)}")
    if answer[0] in TOO_MANY_CONNECTIONS and others_get_through(server):
        hang_up(politely=False)
        return Reply(Outcome.DEFERRED, spell(*answer), crowded=True)
    prepare_next(client, reset=True)
    permanent = answer[0] // 100 == 5 and answer[0] not in SIGN_IN_REFUSALS
    return Reply(Outcome.REFUSED if permanent else Outcome.DEFERRED, spell(*answer))


def others_get_through(server: str) -> bool:
    return any(
        to == server and thread != threading.get_ident() and time.monotonic() - at < LATELY_SECONDS
        for (to, thread), at in last_accepted.copy().items()
    )


def begin(server: str) -> tuple[smtplib.SMTP, tuple[int, bytes]]:
    """A connection and its answer to MAIL: the open one, unless the server has had enough of it."""
    if line.client and line.server == server:
        with suppress(OSError):
            if (answer := line.client.getreply())[0] == 250:
                return line.client, answer
    hang_up(politely=False)
    backend = EmailBackend()
    backend.open()
    client = line.client = backend.connection
    line.server = server
    assert client
    client.ehlo_or_helo_if_needed()
    name_sender(client)
    return client, client.getreply()


def name_sender(client: smtplib.SMTP) -> None:
    sender = smtplib.quoteaddr(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8"))
    client.putcmd("MAIL", f"FROM:{sender}{' BODY=8BITMIME' * client.has_extn('8bitmime')}")


def prepare_next(client: smtplib.SMTP, *, reset: bool) -> None:
    """The server answers the next MAIL while we store this result and claim another row."""
    try:
        if reset:
            client.rset()
        name_sender(client)
    except OSError:
        hang_up(politely=False)


def hang_up(*, politely: bool = True) -> None:
    client, line.client = line.client, None
    if client:
        if politely:
            with suppress(OSError):
                client.getreply()
                client.quit()
        client.close()


def spell(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"


def cause(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return spell(error.smtp_code, error.smtp_error)
    return error.strerror or str(error)
