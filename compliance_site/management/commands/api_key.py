from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management.base import CommandError
from django.utils import timezone

from compliance_site.people.keys import issue_key
from core.models import ApiKey, Membership
from core.tenancy import commands
from core.tenancy.identity import in_tenant

MAX_DAYS = 36_500


class Command(commands.Command):
    help = "Create an API key for one of a tenant's people, and print only the key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--name", default="", help="what the key is for")
        parser.add_argument("--days", type=int, help="days until it expires; by default it does not")
        commands.add_tenant_option(parser)

    def handle(self, *args: Any, email: str, name: str, days: int | None, **options: Any) -> None:
        if days is not None and not 1 <= days <= MAX_DAYS:
            raise CommandError(f"--days must be between 1 and {MAX_DAYS}.")
        tenant = commands.find_tenant(options["tenant"])
        with in_tenant(tenant.pk):
            member = Membership.objects.filter(user__email=email.strip().lower()).first()
            if member is None:
                raise CommandError(f"{email} does not belong to the tenant {tenant.key}.")
            if not member.user.is_active:
                raise CommandError(f"The account of {email} is switched off.")
            expires_at = timezone.now() + timedelta(days) if days else None
            self.stdout.write(issue_key(ApiKey(membership=member, name=name, expires_at=expires_at)))
