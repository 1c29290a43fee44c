import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError
from django.core.validators import validate_email
from django.core.wsgi import get_wsgi_application
from filelock import FileLock, Timeout
from waitress.server import create_server

from compliance_site import celery
from compliance_site.background import services
from compliance_site.first_admin import ensure_first_admin
from core.tenancy import commands
from scans.readers.limits import MAX_UPLOAD_BYTES


class Command(commands.Command):
    help = "Migrates, creates the first tenant and admin, and runs the web server, beat and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--admin", metavar="EMAIL", help="the first admin's address")

    def handle(self, *, host: str, port: int, admin: str | None, **options: Any) -> None:
        try:
            with FileLock(settings.DATA_DIR / "serve.lock", blocking=False):
                self.serve(host, port, admin)
        except Timeout:
            raise CommandError(f"Duecourse is already running on {settings.DATA_DIR}.") from None

    def serve(self, host: str, port: int, admin: str | None) -> None:
        if not os.environ.get("SITE_URL"):
            settings.SITE_URL = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
        try:
            server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                max_request_body_size=2 * MAX_UPLOAD_BYTES,  # leaves room for base64
                clear_untrusted_proxy_headers=False,  # Django's settings decide which to trust
            )
        except (OSError, ValueError) as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error}") from None
        call_command("migrate", verbosity=0)
        self.prepare(admin)
        settings.WAKE_WORKERS = True
        celery.app.set_default()
        self.say(f"Duecourse is running at {settings.SITE_URL}/admin/")
        services.run_until_stopped(web=server.run, beat=services.beat, worker=services.worker)

    def prepare(self, admin: str | None) -> None:
        if admin:
            validate_email(admin)
        if first := ensure_first_admin(admin):
            user, password = first
            self.say(f"Sign in as {user.email} with the password {password} (shown only this once).")

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
