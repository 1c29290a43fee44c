from typing import Any

from django.core.management.commands import migrate

from core.tenancy.identity import system


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        # Under row-level security, a data migration with no identity would silently touch no rows.
        with system("command"):
            super().handle(*args, **options)
