"""What a target's findings and their triage say, as OpenVEX 0.2.0."""

import uuid
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from scans.matching.ecosystems import ECOSYSTEMS
from scans.models.findings import Finding
from scans.models.targets import Target
from scans.models.triage import Triage
from scans.readers import purls
from scans.triage.verdicts import ACCEPTED_BECAUSE, History

PURL_TYPES = {ecosystem: type_ for type_, ecosystem in ECOSYSTEMS.items()}


def openvex(target: Target) -> dict[str, Any]:
    findings = list(Finding.objects.filter(target=target, notice=False).order_by("main_id", "pk"))
    history = History(target)
    still_open = [finding for finding in findings if finding.state == Finding.State.OPEN]
    statements = [
        statement(target, finding, part(finding, version)) | status(history.standing(finding, version))
        for finding in still_open
        for version in finding.versions or [""]
    ]
    # "Fixed" speaks for the whole product, so it is said once, and only when no package has the flaw.
    spoken = {id_ for finding in still_open for id_ in finding.ids}
    for finding in findings:
        if finding.state == Finding.State.FIXED and spoken.isdisjoint(finding.ids):
            spoken.update(finding.ids)
            statements.append(statement(target, finding, None) | {"status": "fixed"})
    if not statements:
        raise ValidationError(
            _("This target has no findings, and OpenVEX needs at least one statement."), "empty"
        )
    return {
        "@context": "https://openvex.dev/ns/v0.2.0",
        "@id": uuid.uuid4().urn,
        "author": target.tenant.name,
        "timestamp": timezone.now().isoformat(),
        "version": 1,
        "tooling": "Duecourse",
        "statements": list({repr(each): each for each in statements}.values()),
    }


def part(finding: Finding, version: str) -> str:
    """The package's purl, or the finding's own address when it has none."""
    ecosystem = finding.package_key.partition("/")[0]
    found = purls.component(PURL_TYPES.get(ecosystem, ecosystem), finding.package, version)
    return found.purl if purls.from_purl(found.purl).purl else finding.uid.urn


def statement(target: Target, finding: Finding, subcomponent: str | None) -> dict[str, Any]:
    product: dict[str, Any] = {"@id": target.uid.urn}
    if subcomponent:
        product["subcomponents"] = [{"@id": subcomponent}]
    aliases = sorted(set(finding.ids) - {finding.main_id})
    return {"vulnerability": {"name": finding.main_id, "aliases": aliases}, "products": [product]}


def status(decision: Triage | None) -> dict[str, str]:
    if not decision:
        return {"status": "under_investigation"}
    dated = {"timestamp": decision.at.isoformat()}
    if decision.verdict == Finding.Verdict.ACCEPTED:
        return dated | {"status": "affected", "action_statement": ACCEPTED_BECAUSE + decision.reason}
    return dated | {"status": "not_affected", "impact_statement": decision.reason}
