from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils import timezone, translation

from compliance_site.proof.packing import write_pack
from compliance_site.proof.periods import Period
from compliance_site.proof.verifying import verify
from core.models import Project
from core.projects.dates import read_date
from core.tenancy import commands
from core.tenancy.identity import in_tenant


class Command(commands.Command):
    help = "Seals a project's finished records and writes its evidence pack."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="its key")
        parser.add_argument("--output", metavar="ZIP", type=Path, required=True)
        parser.add_argument("--from", metavar="DATE", help="the first day, in the tenant's zone")
        parser.add_argument("--to", metavar="DATE", help="the last day")
        parser.add_argument(
            "--language", choices=dict(settings.LANGUAGES), help="of the report; else the tenant's"
        )
        commands.add_tenant_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        tenant, output = commands.find_tenant(options["tenant"]), options["output"]
        with translation.override("en"):
            period = Period(*(read_date(options[end]) if options[end] else None for end in ("from", "to")))
        if not output.parent.is_dir():
            raise CommandError(f"There is no folder {output.parent}.")
        if output.exists() and not output.is_file():
            raise CommandError(f"{output} is not a file. Give the name of the zip to write.")
        with (
            in_tenant(tenant.pk),
            translation.override(options["language"] or tenant.language),
            timezone.override(tenant.zone),
            TemporaryDirectory(dir=output.parent) as folder,  # so that a failure leaves an earlier pack whole
        ):
            project = Project.objects.filter(key=options["project"]).first()
            if project is None:
                raise CommandError(f"There is no project {options['project']!r} in the tenant {tenant.key}.")
            draft = Path(folder, output.name)
            with draft.open("w+b") as stream:
                write_pack(project, period, stream)
                verdict = verify(stream)
            draft.replace(output)
        if verdict.problems or not verdict.manifest:
            # The pack is still the best account there is, so it is kept.
            self.stderr.write("\n".join([*verdict.problems, f"Wrote {output}, but it DOES NOT VERIFY."]))
        else:
            self.stdout.write(f"Wrote {output} with {verdict.records} records. Head: {verdict.manifest.head}")
