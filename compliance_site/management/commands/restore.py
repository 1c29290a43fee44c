from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from compliance_site.operations.backups.restoring import restore
from core.tenancy import commands


class Command(commands.Command):
    help = "Fills an empty installation from a backup. SQLite and PostgreSQL read each other's backups."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, *, path: Path, **options: Any) -> None:
        manifest = restore(path)
        self.stdout.write(
            f"Restored {sum(manifest.rows.values()):,} rows and {manifest.files:,} files,"
            f" as of {manifest.made_at.isoformat(timespec='seconds')}."
        )
