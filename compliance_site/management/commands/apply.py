from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from compliance_site.apply.editing import at
from compliance_site.apply.reading import read_plan
from compliance_site.apply.tenants import apply_plan
from core.tenancy import commands


class Command(commands.Command):
    help = "Creates or updates what a YAML file describes, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")
        commands.add_tenant_option(parser)

    def handle(self, *, file: Path, dry_run: bool, tenant: str | None, **options: Any) -> None:
        with at(str(file)):
            plan = read_plan(file)
            if tenant and plan.tenant and tenant != plan.tenant.key:
                raise CommandError(f"{file} describes the tenant {plan.tenant.key}, not {tenant}.")
            with transaction.atomic():
                changes = apply_plan(plan, tenant_key=tenant)
                transaction.set_rollback(dry_run)
        for change in changes:
            self.stdout.write(change)
        self.stdout.write(f"Changes {'to make' if dry_run else 'made'}: {len(changes)}")
