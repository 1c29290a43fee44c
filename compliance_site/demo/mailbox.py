"""A real SMTP server on loopback that prints what it receives."""

from email import message_from_bytes, policy
from typing import Any

from aiosmtpd.controller import Controller


class Mailbox:
    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:
        subject = message_from_bytes(envelope.content, policy=policy.default)["Subject"]
        print(f"Mail to {', '.join(envelope.rcpt_tos)}: {subject.strip()}", flush=True)
        return "250 Accepted by the demo's mail server"


def start_mailbox(port: int) -> None:
    Controller(Mailbox(), hostname="127.0.0.1", port=port, server_hostname="localhost").start()
