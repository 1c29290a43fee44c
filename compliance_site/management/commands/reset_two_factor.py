from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management.base import CommandError

from core.tenancy import commands


class Command(commands.Command):
    help = "Switch off two-factor sign-in for someone who has lost both their app and their recovery codes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        if not Authenticator.objects.filter(user__email=email.strip().lower()).delete()[0]:
            raise CommandError(f"No account with the address {email} uses two-factor sign-in.")
        self.stdout.write(f"Two-factor sign-in is off for {email}.")
