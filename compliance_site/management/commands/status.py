import sys
from argparse import ArgumentParser
from typing import Any

from compliance_site.operations.health import troubles
from core.tenancy import commands
from core.work.pulses import Pulse


class Command(commands.Command):
    help = "Lists what needs attention, and exits with 1 if anything does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, *, json: bool, **options: Any) -> None:
        found = troubles()
        if json:
            ends = dict(Pulse.objects.values_list("name", "finished_at"))
            self.print_json(
                {
                    "ok": not found,
                    "last_tick_at": ends.get("tick"),
                    "last_sweep_at": ends.get("sweep"),
                    "troubles": [{"code": trouble.code, "text": trouble.text} for trouble in found],
                }
            )
        else:
            self.stdout.write("\n".join(trouble.text for trouble in found) or "Nothing needs attention.")
        if found:
            sys.exit(1)
