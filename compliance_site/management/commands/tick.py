from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from filelock import FileLock, Timeout

from compliance_site.background.running import drain_with_threads, run_duty, run_steps
from compliance_site.background.steps import CLOSE_BATCHES, STEPS, WATCH
from compliance_site.operations.heartbeat import ping_if_healthy
from core.tenancy import commands
from core.work.pulses import Pulse


class Command(commands.Command):
    help = "One tick and one sweep, then the waiting scans and deliveries. Needs no broker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue-only", action="store_true", help="leave the work to workers")

    def handle(self, *, queue_only: bool, **options: Any) -> None:
        Pulse.objects.exists()  # an unusable database gets one line, not a traceback from every step
        try:
            with FileLock(settings.DATA_DIR / "tick.lock", blocking=False):
                broken = run_duty("tick") + run_duty("sweep")
                if not queue_only:
                    broken += self.work()
        except Timeout:
            raise CommandError("Another tick is running on this data folder.", returncode=2) from None
        if broken:
            raise CommandError(f"These steps broke: {', '.join(broken)}")
        ping_if_healthy()

    def work(self) -> list[str]:
        broken: list[str] = []
        while True:
            drain_with_threads("scans")
            broken += run_steps(step for step in STEPS if step.path == CLOSE_BATCHES)
            drain_with_threads("mail")
            # Downloads can be slow, so they come last. What they touch is scanned and mailed in another pass.
            if not drain_with_threads("feeds"):
                return broken
            broken += run_steps(step for step in STEPS if step.path == WATCH)
