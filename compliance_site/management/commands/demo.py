import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from compliance_site.demo.mailbox import start_mailbox
from compliance_site.demo.sample import create_sample
from compliance_site.first_admin import FIRST_ADDRESS, new_password
from compliance_site.management.commands import serve
from core.models import Tenant, User

INSIDE = "DUECOURSE_DEMO"
SWITCHED_OFF = ["DATABASE_URL", "BROKER_URL", "SITE_URL", "STORAGE_BACKEND", "HEARTBEAT_URL", "OIDC_ISSUER"]


class Command(serve.Command):
    help = "Serves sample data from DATA_DIR/demo, with a loopback mail server and no feed downloads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), default="en", help="on the first run"
        )

    def handle(self, **options: Any) -> None:
        if INSIDE not in os.environ:
            self.restart_apart()
        self.language = options["language"]
        super().handle(**options)

    def restart_apart(self) -> None:
        """Settings are read by now, and the demo must not touch the real database, broker or mail server."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            mail_port = probe.getsockname()[1]
        apart = dict.fromkeys(SWITCHED_OFF, "") | {
            "STORAGE_OPTIONS": "{}",
            INSIDE: "1",
            "DATA_DIR": str(settings.DATA_DIR / "demo"),
            "EMAIL_URL": f"smtp://127.0.0.1:{mail_port}",
            "FEED_SYNC": "off",
        }
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | apart)

    def prepare(self, admin: str | None) -> None:
        start_mailbox(settings.EMAIL_PORT)
        if not Tenant.objects.exists():
            create_sample(self.language)
        user = User.objects.get(email=FIRST_ADDRESS)
        user.is_superuser = True
        self.say(f"The demo's data is in {settings.DATA_DIR}")
        self.say(f"Sign in as {user.email} with the password {new_password(user)}")
