from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils import translation

from core.tenancy.commands import Command as BaseCommand
from core.tenancy.commands import add_tenant_option, find_tenant
from core.tenancy.identity import in_tenant
from scans.models.targets import Target
from scans.triage.importing import Outcome, import_vex, read_statements
from scans.triage.listing import describe, summarise


class Command(BaseCommand):
    help = "Apply an OpenVEX or CycloneDX VEX document to a target, or only list its statements."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--target", metavar="KEY", help="without one, nothing is stored")
        parser.add_argument("--product", default="", help="the document's name for the target")
        parser.add_argument("--json", action="store_true")
        add_tenant_option(parser)

    @translation.override("en")
    def handle(self, *, file: Path, target: str | None, json: bool, **options: Any) -> None:
        if target:
            answer = summarise(self.apply(file, target, options["tenant"], options["product"]))
        else:
            with file.open("rb") as stream:
                answer = {"statements": list(map(describe, read_statements(file.name, stream)))}
        if json:
            self.print_json(answer)
            return
        for row in answer["statements"]:
            line = "  ".join(row[key] for key in ("id", "status", "product", "detail") if key in row)
            self.stdout.write("".join(filter(str.isprintable, line)))
        if target:
            counts = len(answer["statements"]), answer["applied"], len(answer["unmatched"])
            self.stdout.write("Statements: {}, applied: {}, unmatched: {}.".format(*counts))

    def apply(self, file: Path, key: str, tenant: str | None, product: str) -> list[Outcome]:
        with in_tenant(find_tenant(tenant).pk), file.open("rb") as stream:
            if not (target := Target.objects.filter(key=key).first()):
                raise CommandError(f"There is no target {key!r}.")
            return import_vex(target, name=file.name, stream=stream, by=None, product=product)
