from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from compliance_site.operations.deleting import DeletingCommand
from compliance_site.operations.retention import prune


class Command(DeletingCommand):
    help = "Counts bulky data older than RETENTION_DAYS that nothing needs. With --yes, deletes it."

    def handle(self, *, yes: bool, **options: Any) -> None:
        # A file is stored before its row, so a new one looks like an orphan for a moment.
        if not 1 <= settings.RETENTION_DAYS <= 36_500:
            raise CommandError("RETENTION_DAYS must be from 1 to 36500.")
        self.report(prune(days=settings.RETENTION_DAYS, confirmed=yes), deleted=yes)
