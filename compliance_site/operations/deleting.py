"""What the commands that delete have in common: they only count unless they are told to go ahead."""

from argparse import ArgumentParser
from collections.abc import Mapping

from core.tenancy import commands


class DeletingCommand(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--yes", action="store_true", help="really delete; this cannot be undone")

    def report(self, counts: Mapping[str, int], *, deleted: bool) -> None:
        for kind, count in sorted(counts.items()):
            self.stdout.write(f"{count:>10,}  {kind}")
        if not counts:
            self.stdout.write("There is nothing to delete.")
        else:
            self.stdout.write("Deleted." if deleted else "This was a dry run. Add --yes to delete.")
