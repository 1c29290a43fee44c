from argparse import ArgumentParser
from typing import Any

from compliance_site.operations.deleting import DeletingCommand
from compliance_site.operations.purging import purge
from core.tenancy.commands import add_tenant_option, find_tenant
from core.tenancy.identity import in_tenant


class Command(DeletingCommand):
    help = "Counts all that projects hold, their ledger and files included. With --yes, deletes it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("keys", nargs="+", metavar="KEY")
        add_tenant_option(parser)
        super().add_arguments(parser)

    def handle(self, *, keys: list[str], tenant: str | None, yes: bool, **options: Any) -> None:
        with in_tenant(find_tenant(tenant).pk):
            self.report(purge(keys, confirmed=yes), deleted=yes)
