from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import OperationalError, connection

from compliance_site.background import services
from compliance_site.celery import QUEUES
from core.tenancy import commands


class Command(commands.Command):
    help = "Runs a Celery worker on the broker in BROKER_URL, and beat with --beat. Any number may run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", nargs="*", choices=QUEUES, default=QUEUES)
        parser.add_argument("--beat", action="store_true", help="also fire the tick and the sweep")

    def handle(self, *, queues: list[str], beat: bool, **options: Any) -> None:
        if not settings.BROKER_URL:
            raise CommandError("A separate worker needs BROKER_URL. Without a broker, use serve or tick.")
        if not queues and not beat:
            raise CommandError("Name a queue, or give --beat.")
        # An unsafe role is refused here, in one line. A database that is away is waited for.
        with suppress(OperationalError):
            connection.ensure_connection()
        connection.close()
        services.run_until_stopped(
            **({"worker": lambda: services.worker(queues)} if queues else {}),
            **({"beat": services.beat} if beat else {}),
        )
