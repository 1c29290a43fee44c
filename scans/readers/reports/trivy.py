"""Trivy's JSON: vulnerabilities, misconfigurations and secrets."""

from collections.abc import Iterator

from msgspec import Struct, field

from scans.readers.contents import Document, Result
from scans.readers.reports.results import package, result, told_apart
from scans.readers.syntax import from_json
from scans.severity import from_label


class Identifier(Struct):
    purl: str | None = field(default=None, name="PURL")


class Vulnerability(Struct, rename="pascal"):
    id: str | None = field(default=None, name="VulnerabilityID")
    vendor_ids: list[str] | None = field(default=None, name="VendorIDs")
    pkg_name: str | None = None
    pkg_identifier: Identifier | None = None
    installed_version: str | None = None
    fixed_version: str | None = None
    title: str | None = None
    description: str | None = None
    severity: str | None = None


class Cause(Struct, rename="pascal"):
    resource: str | None = None
    start_line: int | None = None


class Flaw(Struct, rename="pascal"):
    """A misconfiguration or a secret. The secret's own text is never read."""

    id: str | None = field(default=None, name="ID")
    rule: str | None = field(default=None, name="RuleID")
    title: str | None = None
    severity: str | None = None
    status: str | None = None
    start_line: int | None = None
    cause_metadata: Cause | None = None


class Target(Struct, rename="pascal"):
    target: str | None = None
    type: str | None = None
    vulnerabilities: list[Vulnerability] | None = None
    misconfigurations: list[Flaw] | None = None
    secrets: list[Flaw] | None = None


class Report(Struct, rename="pascal"):
    results: list[Target] | None = None
    # A cluster's report holds one for each of its resources, under a key that changed over time.
    resources: "list[Report] | None" = None
    findings: "list[Report] | None" = None
    vulnerabilities: "list[Report] | None" = None
    misconfigurations: "list[Report] | None" = None

    def targets(self) -> Iterator[Target]:
        yield from self.results or ()
        for group in (self.resources, self.findings, self.vulnerabilities, self.misconfigurations):
            for report in group or ():
                yield from report.targets()


def read(data: bytes) -> Document:
    # Before its second schema, a report was a bare list.
    report = from_json(data, Report | list[Target] | None)
    targets = report.targets() if isinstance(report, Report) else report or ()
    results = told_apart(found for target in targets for found in _results(target))
    return Document("", "trivy", results=results, entries=len(results), tool="trivy")


def _results(target: Target) -> Iterator[Result]:
    for entry in target.vulnerabilities or ():
        purl = entry.pkg_identifier.purl if entry.pkg_identifier else None
        # A distribution's advisory covers many vulnerabilities, so only GitHub's ids are aliases.
        aliases = [id for id in entry.vendor_ids or () if id.startswith("GHSA-")]
        yield result(
            [entry.id or "unnamed", *aliases],
            from_label(entry.severity or ""),
            package(purl, target.type, entry.pkg_name, entry.installed_version),
            summary=entry.title or entry.description,
            fixed_version=entry.fixed_version,
            file=target.target,
        )
    for flaw in (*(target.misconfigurations or ()), *(target.secrets or ())):
        cause = flaw.cause_metadata or Cause()
        yield result(
            [flaw.id, flaw.rule],
            from_label(flaw.severity or ""),
            summary=flaw.title,
            file=target.target,
            line=flaw.start_line or cause.start_line,
            fingerprint=cause.resource or "",
            suppressed=flaw.status in ("PASS", "EXCEPTION"),
        )
