import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from compliance_site.proof.verifying import MOST_PROBLEMS, printable, verify
from core.tenancy import commands


class Command(commands.Command):
    help = "Checks an evidence pack, with no database. Exits with 1 if it does not verify."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pack", metavar="ZIP", type=Path)
        parser.add_argument(
            "--head", metavar="HASH", help="a head kept elsewhere, which the chain must contain"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        pack, head = options["pack"], options["head"]
        if head is not None and not re.fullmatch("[0-9a-f]{64}", head := head.strip().lower()):
            raise CommandError("--head takes a whole hash of 64 hexadecimal digits.")
        with pack.open("rb") as stream:
            verdict = verify(stream, head)
        if verdict.problems or not (manifest := verdict.manifest):
            first, *others = verdict.problems
            if len(verdict.problems) >= MOST_PROBLEMS:
                others.append(f"Stopped after {MOST_PROBLEMS} problems.")
            raise CommandError("\n".join([f"{pack} does not verify. {first}", *others]))
        trust = (
            f"The given head vouches for the first {verdict.vouched} of {manifest.length} links."
            if head
            else "Give --head with a head kept elsewhere to rule out a rebuilt chain."
        )
        for text in (
            f"{pack} verifies: {verdict.records} records and {verdict.files} files.",
            f"Project: {manifest.project.get('name')} ({manifest.project.get('uid')})",
            f"Period: from {manifest.since or 'the beginning'} until {manifest.until or 'its head'}",
            f"Head: {manifest.head}",
            trust,
        ):
            self.stdout.write(printable(text))
