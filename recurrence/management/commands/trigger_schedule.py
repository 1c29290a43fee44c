from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from core.tenancy import commands
from core.tenancy.identity import in_tenant
from recurrence.models.schedules import Schedule
from recurrence.schedules.firing import run_now


class Command(commands.Command):
    help = "Queues a schedule's batch now. A guard's skip is recorded and printed, and is no error."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key")
        parser.add_argument("--force", action="store_true", help="pass every guard")
        commands.add_tenant_option(parser)

    def handle(self, *, key: str, force: bool, tenant: str | None, **options: Any) -> None:
        with in_tenant(commands.find_tenant(tenant).pk):
            if not (schedule := Schedule.objects.filter(key=key).first()):
                raise CommandError(f"There is no schedule {key!r}.")
            firing = run_now(schedule, force=force, by=None)
            if firing.error:
                raise CommandError(firing.error)
            if firing.batch:
                self.stdout.write(
                    f"Queued batch {firing.batch.uid}, with {firing.batch.runs.count()} targets."
                )
            else:
                self.stdout.write(f"{firing.result}: use --force to pass the guard.")
