from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from compliance_site.operations.backups.writing import back_up
from core.tenancy import commands


class Command(commands.Command):
    help = "Writes the database, the uploads and the keys to one zip. The product may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a new file, or a folder in which to make a dated one")

    def handle(self, *, path: Path, **options: Any) -> None:
        if path.is_dir():
            path /= f"duecourse-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
        manifest, lost = back_up(path)
        self.stdout.write(f"Wrote {path}: {sum(manifest.rows.values()):,} rows and {manifest.files:,} files.")
        if lost:
            raise CommandError(
                f"The storage lacks {len(lost):,} files that it should hold, such as {lost[0]}."
            )
