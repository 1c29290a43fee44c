import json
from argparse import ArgumentParser
from typing import Any

from django.utils import timezone
from rest_framework.utils.encoders import JSONEncoder

from compliance_site.export import ENDPOINTS, records, table
from core.projects.tables import write_csv
from core.tenancy import commands
from core.tenancy.identity import in_tenant


class Command(commands.Command):
    help = "Prints every object of one kind, oldest first, with the API's fields."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=ENDPOINTS)
        parser.add_argument("--format", choices=["json", "csv"], default="json")
        commands.add_tenant_option(parser)

    def handle(self, *, kind: str, **options: Any) -> None:
        tenant = commands.find_tenant(options["tenant"])
        self.stdout.ending = ""
        with in_tenant(tenant.pk), timezone.override(tenant.zone):
            if options["format"] == "csv":
                write_csv(self.stdout, table(kind))
                return
            self.stdout.write("[")
            for index, row in enumerate(records(kind)):
                self.stdout.write(f"{',' if index else ''}\n{json.dumps(row, cls=JSONEncoder)}")
            self.stdout.write("\n]\n")
