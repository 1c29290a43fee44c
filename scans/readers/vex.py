"""VEX statements from OpenVEX and CycloneDX."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct, field

from scans.problems import Refusal, gettext_noop
from scans.readers import limits, purls
from scans.readers.contents import Component, Statement
from scans.readers.recognition import recognise
from scans.readers.reports.results import distinct_ids
from scans.readers.sboms import cyclonedx, cyclonedx_xml
from scans.readers.syntax import excerpt, from_json, naming, utf8

Status = Literal["not_affected", "affected", "fixed", "under_investigation"]

STATES: dict[str, Status] = {
    "not_affected": "not_affected",
    "false_positive": "not_affected",
    "resolved": "fixed",
    "resolved_with_pedigree": "fixed",
    "exploitable": "affected",
    "in_triage": "under_investigation",
}


class Vulnerability(Struct):
    name: str | None = None
    id: str | None = field(default=None, name="@id")
    aliases: list[str] | None = None


class Product(Struct):
    id: str | None = field(default=None, name="@id")
    identifiers: dict[str, str] | None = None
    subcomponents: "list[Product | str] | None" = None


class Claim(Struct):
    vulnerability: Vulnerability | str
    status: Status
    products: list[Product | str] | None = None
    subcomponents: list[Product | str] | None = None  # version 0.0.1 has them here
    timestamp: str | None = None
    last_updated: str | None = None
    justification: str | None = None
    impact_statement: str | None = None
    action_statement: str | None = None
    status_notes: str | None = None


class OpenVex(Struct):
    statements: list[Claim] | None
    author: str | None = None
    timestamp: str | None = None


def read_vex(name: str, data: bytes) -> list[Statement]:
    """One statement per vulnerability and product. Of two about the same thing, the later one wins."""
    with naming(name):
        limits.check_size(len(data), limits.MAX_FILE_BYTES)
        data = utf8(data)
        match recognise(data):
            case "openvex":
                found = _from_openvex(from_json(data, OpenVex))
            case "cyclonedx":
                found = _from_cyclonedx(from_json(data, cyclonedx.Bom))
            case "cyclonedx-xml":
                found = _from_cyclonedx(cyclonedx_xml.parse(data))
            case _:
                raise Refusal(gettext_noop("It is not an OpenVEX or CycloneDX VEX document."))
        return limits.capped(found)


def _from_openvex(document: OpenVex) -> Iterator[Statement]:
    claims, author = document.statements or [], document.author or ""
    for claim in sorted(claims, key=lambda c: _time(c.last_updated or c.timestamp or document.timestamp)):
        about = claim.vulnerability
        about = Vulnerability(about) if isinstance(about, str) else about
        id, *aliases = distinct_ids(
            [about.name or (about.id or "").rpartition("/")[2], *(about.aliases or ())]
        )
        reason = _reason(
            claim.justification, claim.impact_statement, claim.action_statement, claim.status_notes
        )
        shared = tuple(purls.from_purl(_name(part)) for part in claim.subcomponents or ())
        for product in claim.products or [""]:
            name = _name(product)
            parts = () if isinstance(product, str) else product.subcomponents or ()
            components = tuple(purls.from_purl(_name(part)) for part in parts) or shared
            subject = purls.from_purl(name) if name else None
            if subject and subject.purl and not components:
                components, subject = (subject,), None
            yield Statement(id, name, claim.status, tuple(aliases), components, reason, author, subject)


def _name(product: Product | str) -> str:
    if isinstance(product, str):
        return product
    identifiers = product.identifiers or {}
    return identifiers.get("purl") or product.id or next(iter(identifiers.values()), "")


def _time(text: str | None) -> datetime:
    try:
        time = datetime.fromisoformat((text or "0001-01-01").upper())
    except ValueError:
        raise Refusal(gettext_noop("%(text)s is not an ISO 8601 time."), text=excerpt(text or "")) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _reason(*parts: str | None) -> str:
    return ": ".join(part.strip() for part in parts if part)


def _from_cyclonedx(bom: cyclonedx.Bom) -> Iterator[Statement]:
    entries, subject = bom.by_ref(), bom.subject()
    authors = bom.metadata.authors if bom.metadata else None
    author = (authors[0].name if authors else None) or ""
    for vulnerability in bom.vulnerabilities or ():
        id, *aliases = distinct_ids(vulnerability.ids())
        analysis = vulnerability.analysis or cyclonedx.Analysis()
        if not (status := STATES.get(analysis.state or "in_triage")):
            raise Refusal(
                gettext_noop("%(text)s is not a state of analysis."), text=excerpt(analysis.state or "")
            )
        reason = _reason(analysis.justification, analysis.detail)
        for affected in vulnerability.affects or [cyclonedx.Affected()]:
            is_whole = affected.ref in ("", subject.ref) and not affected.versions
            components = (
                () if is_whole else _meant(cyclonedx.resolve(affected.ref, entries), affected, status)
            )
            yield Statement(
                id, affected.ref, status, tuple(aliases), components, reason, author, bom.product()
            )


def _meant(named: Component, affected: cyclonedx.Affected, status: Status) -> tuple[Component, ...]:
    """The listed versions of a package. A range is never widened to every version."""
    if not affected.versions or not named.type:
        return (named,)
    # Scanners list a component's own version as affected, whatever the analysis says of the product.
    cleared = [each for each in affected.versions if each.status == "unaffected"]
    versions = cleared if cleared and not named.version and status != "affected" else affected.versions
    exact = tuple(purls.component(named.type, named.name, each.version) for each in versions if each.version)
    if named.version and (not exact or any(each.version == named.version for each in exact)):
        return (named,)
    return exact or (purls.unidentified(named.name),)
