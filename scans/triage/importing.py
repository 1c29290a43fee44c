"""Turning a VEX document's statements into triage."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext_lazy as _

from core.models import User
from scans.matching.ecosystems import package_of
from scans.models.findings import Finding
from scans.models.targets import Target
from scans.models.triage import Triage
from scans.problems import Refusal
from scans.readers.contents import Statement
from scans.readers.limits import MAX_FILE_BYTES, check_size
from scans.readers.vex import read_vex
from scans.triage.deciding import MAX_REASON, decision, lock, settle
from scans.triage.products import Products, same_version
from scans.triage.verdicts import ACCEPTED_BECAUSE, History
from scans.wording import say

# Any other status lifts an earlier verdict.
VERDICTS: dict[str, str] = {
    "not_affected": Finding.Verdict.NOT_AFFECTED,
    "fixed": Finding.Verdict.NOT_AFFECTED,
}


class Effect(models.TextChoices):
    APPLIED = "applied", _("Applied")
    UNCHANGED = "unchanged", _("Nothing to change")
    NO_FINDING = "no_finding", _("The target has no finding with this id")
    OTHER_PACKAGE = "other_package", _("It names no package and version that has this finding")
    OTHER_PRODUCT = "other_product", _("It is about another product")


@dataclass
class Outcome:
    statement: Statement
    effect: Effect

    @property
    def matched(self) -> bool:
        return self.effect in (Effect.APPLIED, Effect.UNCHANGED)

    @property
    def verdict(self) -> str:
        return VERDICTS.get(self.statement.status, "")

    @property
    def reason(self) -> str:
        return self.statement.reason[:MAX_REASON] or f"VEX: {self.statement.status}"

    def repeats(self, earlier: Triage | None) -> bool:
        if not self.verdict:
            return (
                not (earlier and earlier.verdict)
                or self.statement.reason == ACCEPTED_BECAUSE + earlier.reason
            )
        return earlier is not None and (earlier.verdict, earlier.reason) == (self.verdict, self.reason)


def read_statements(name: str, stream: IO[bytes]) -> list[Statement]:
    data = stream.read(MAX_FILE_BYTES + 1)
    try:
        check_size(len(data), MAX_FILE_BYTES)
        return read_vex(name, data)
    except Refusal as refusal:
        raise ValidationError({"file": ValidationError(say(refusal.problem), "unreadable")}) from None


@transaction.atomic
def import_vex(
    target: Target, *, name: str, stream: IO[bytes], by: User | None, product: str = ""
) -> list[Outcome]:
    """`product` is the document's name for this target, for when that cannot be told."""
    statements = read_statements(name, stream)
    (target,) = lock([target.pk])
    products = Products(target, statements, product)
    named = defaultdict(list)
    for finding in Finding.objects.filter(target=target):
        for id_ in finding.ids:
            named[id_.casefold()].append(finding)

    outcomes = []
    last_word: dict[Finding, dict[str, Outcome]] = defaultdict(dict)  # by version
    for statement in statements:
        ids = (statement.id, *statement.aliases)
        findings = dict.fromkeys(finding for id_ in ids for finding in named.get(id_.casefold(), ()))
        outcomes.append(
            outcome := Outcome(statement, Effect.OTHER_PACKAGE if findings else Effect.NO_FINDING)
        )
        if findings and products.is_foreign(statement):
            outcome.effect = Effect.OTHER_PRODUCT
            continue
        for finding in findings:
            for version in versions_meant(statement, finding, products):
                outcome.effect = Effect.UNCHANGED
                if not version:
                    last_word[finding].clear()
                last_word[finding][version] = outcome

    history = History(target)
    decisions = []
    for finding, said in last_word.items():
        for version, outcome in news(finding, said, history):
            outcome.effect = Effect.APPLIED
            author = by.email if by else outcome.statement.author[:254]
            fields = {"verdict": outcome.verdict, "reason": outcome.reason, "document": name[:255]}
            decisions.append(decision(finding, version=version, by=author, **fields))
    Triage.objects.bulk_create(decisions, batch_size=500)
    settle(target, list(last_word))
    return outcomes


def versions_meant(statement: Statement, finding: Finding, products: Products) -> list[str]:
    """The finding's versions that the statement speaks of, where "" is all of them."""
    if any(component.name == finding.uid.urn for component in statement.components):
        return [""]  # how our own export names a finding that has no purl
    meant = [
        component.version
        for component in statement.components
        if component.type and package_of(component) == finding.package_key
    ]
    exact = [own for own in finding.versions if own and any(same_version(own, version) for version in meant)]
    # We still see the flaw, so "fixed" is believed only of a named version, such as one with a backport.
    if statement.status != "fixed" and ("" in meant or (not meant and products.covers_all(statement))):
        return [""]
    return exact


def news(finding: Finding, said: dict[str, Outcome], history: History) -> Iterator[tuple[str, Outcome]]:
    """Only what differs from the record, so that repeating a VEX cannot silence a newly exploited finding."""
    overridden = False
    for version, outcome in said.items():
        reach = [version] if version else ["", *(set(finding.versions) - said.keys())]
        if overridden or not all(outcome.repeats(history.latest(finding, each)) for each in reach):
            overridden = overridden or not version
            yield version, outcome
