from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError

from core.tenancy import commands
from core.tenancy.identity import in_tenant
from scans.engine.comparison import Record
from scans.engine.local import Scan, scan_into, scan_only
from scans.models.runs import Run
from scans.models.targets import Target
from scans.problems import Problem
from scans.severity import RANK
from scans.wording import say

RUN_FIELDS = (
    *("status", "error", "trigger", "tool", "source_name", "checked", "unchecked", "partial"),
    *("advisories_at", "started_at", "finished_at"),
)
FINDING_FIELDS = (
    *("ids", "package", "versions", "severity", "exploited", "state"),
    *("summary", "affected_range", "fixed_version", "line"),
)


class Command(commands.Command):
    help = (
        "Scans a file or folder now. With a target it is stored as an upload; without one nothing is stored."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="an archive, lock file, SBOM, scanner's report or folder")
        parser.add_argument("--target", metavar="KEY")
        parser.add_argument("--json", action="store_true")
        commands.add_tenant_option(parser)

    def handle(self, *, path: Path, target: str | None, tenant: str | None, **options: Any) -> None:
        if target is None:
            scan = scan_only(path)
        else:
            with in_tenant(commands.find_tenant(tenant).pk):
                if not (found := Target.objects.filter(key=target).first()):
                    raise CommandError(f"There is no target {target!r}.")
                scan = scan_into(found, path)
        scan.findings.sort(
            key=lambda each: (not each.exploited, -RANK[each.severity], each.package, each.ids)
        )
        if options["json"]:
            self.print_json(as_json(scan))
        else:
            self.print_for_people(scan)
        if scan.run.status == Run.Status.FAILED:
            raise CommandError(printable(f"The scan failed. {scan.run.error}"))

    def print_for_people(self, scan: Scan) -> None:
        run = scan.run
        findings = [each for each in scan.findings if not each.notice]
        notices = [each for each in scan.findings if each.notice]
        self.print_table("Findings", findings)
        self.print_table("Notices", notices)
        for problem in run.problems:
            self.stdout.write(printable(f"Not checked: {say(problem)}"))
        if run.status == Run.Status.DONE:
            summary = [f"Open findings: {len(findings)}."]
            if scan.answers:
                summary.append(f"Components checked: {run.checked} of {run.checked + run.unchecked}.")
            if run.partial:
                summary.append("The scan is partial.")
            self.stdout.write(" ".join(summary))

    def print_table(self, title: str, findings: list[Record]) -> None:
        if not findings:
            return
        from rich.console import Console  # only people need it, and it is slow to import
        from rich.table import Column, Table

        headings = ("Severity", "Id", "Package", "Versions", "Fixed in")
        table = Table(*(Column(heading, overflow="fold") for heading in headings), title=title, box=None)
        for each in findings:
            severity = f"{each.severity}, exploited" if each.exploited else each.severity
            package = f"{each.package}:{each.line}" if each.line else each.package
            cells = (severity, each.main_id, package, ", ".join(each.versions), each.fixed_version)
            table.add_row(*map(printable, cells))
        console = Console(
            markup=False, emoji=False, highlight=False, width=None if self.stdout.isatty() else 200
        )
        with console.capture() as drawn:
            console.print(table)
        self.stdout.write(drawn.get() + "\n")


def printable(text: str) -> str:
    """Text from a file must not drive the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def as_json(scan: Scan) -> dict[str, Any]:
    run = scan.run
    reports = scan.source.reports() if scan.source else []
    return {
        "uid": run.uid if run.pk else None,
        **{name: getattr(run, name) for name in RUN_FIELDS},
        "problems": [say(problem) for problem in run.problems],
        **({"results": sum(report.entries for report in reports)} if reports else {}),
        "components": [
            {
                "purl": component.purl or None,
                "name": component.name,
                "version": component.version,
                "checked": not isinstance(answer, Problem),
                "advisories": [] if isinstance(answer, Problem) else [match.id for match in answer],
            }
            for component, answer in scan.answers.items()
        ],
        "findings": [finding_json(each) for each in scan.findings if not each.notice],
        "notices": [finding_json(each) for each in scan.findings if each.notice],
    }


def finding_json(finding: Record) -> dict[str, Any]:
    uid = UUID(finding.uid) if finding.uid else None
    return {"uid": uid, **{name: getattr(finding, name) for name in FINDING_FIELDS}}
