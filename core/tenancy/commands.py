"""What every command shares: a mistake gets one line and no traceback."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import OperationalError, ProgrammingError, connection

from core.tenancy.models import Tenant


def one_line(error: ValidationError) -> str:
    causes = []
    for field, errors in error.update_error_dict({}).items():
        for each in errors:
            code = f" ({each.code})" if str(each.code).startswith("GRC_") else ""
            causes.append(f"{field}: {' '.join(each.messages)}{code}".removeprefix("__all__: "))
    return " ".join(" ".join(causes).split())


class Command(BaseCommand):
    requires_system_checks = []  # they load every admin page, which doubles the start-up time

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(one_line(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else error) from error
        except (OperationalError, ProgrammingError) as error:
            cause = str(error).splitlines()[0]
            if connection.connection and Tenant._meta.db_table not in connection.introspection.table_names():
                cause = "it has no tables yet. Run the migrate command first."
            raise CommandError(f"The database cannot be used: {cause}") from error

    def print_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value, cls=DjangoJSONEncoder))


def add_tenant_option(parser: ArgumentParser) -> None:
    parser.add_argument("--tenant", metavar="KEY", help="may be left out when there is only one")


def find_tenant(key: str | None) -> Tenant:
    tenants = {tenant.key: tenant for tenant in Tenant.objects.order_by("key")}
    if not tenants:
        raise CommandError("There is no tenant yet. Create one with the apply or serve command.")
    if key is None and len(tenants) == 1:
        return next(iter(tenants.values()))
    if key not in tenants:
        cause = f"There is no tenant {key!r}" if key else "There are several tenants"
        raise CommandError(f"{cause}. Give --tenant with one of: {', '.join(tenants)}")
    return tenants[key]
