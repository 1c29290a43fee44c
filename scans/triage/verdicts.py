"""Which decisions stand for a finding. `Finding.verdict` is only ever derived from them, here."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.utils import timezone

from scans.models.findings import Finding
from scans.models.targets import Target
from scans.models.triage import Triage

# VEX has no status for an accepted risk, so it is "affected", with a reason that starts like this.
ACCEPTED_BECAUSE = "Risk accepted: "


class History:
    """A target's decisions, read once."""

    def __init__(self, target: Target) -> None:
        self.named: dict[tuple[str, str], list[Triage]] = defaultdict(list)
        for decision in Triage.objects.filter(target=target):
            for id_ in decision.ids:
                self.named[decision.package_key, id_].append(decision)

    def of(self, finding: Finding) -> list[Triage]:
        """Newest first."""
        found = {
            decision for id_ in finding.ids for decision in self.named.get((finding.package_key, id_), ())
        }
        return sorted(found, key=lambda decision: -decision.pk)

    def latest(self, finding: Finding, version: str) -> Triage | None:
        return next((decision for decision in self.of(finding) if decision.version in ("", version)), None)

    def standing(self, finding: Finding, version: str) -> Triage | None:
        decision = self.latest(finding, version)
        if not decision or not decision.verdict or (finding.exploited and not decision.exploited):
            return None
        return None if decision.expires_at and decision.expires_at <= timezone.now() else decision

    def verdict(self, finding: Finding) -> tuple[str, datetime | None]:
        """A finding counts for as long as any one of its versions does."""
        decisions = []
        for version in finding.versions or [""]:
            if not (decision := self.standing(finding, version)):
                return "", None
            decisions.append(decision)
        accepted = any(decision.verdict == Finding.Verdict.ACCEPTED for decision in decisions)
        return (
            Finding.Verdict.ACCEPTED if accepted else Finding.Verdict.NOT_AFFECTED,
            min((decision.expires_at for decision in decisions if decision.expires_at), default=None),
        )


def reapply(target: Target, findings: Iterable[Finding]) -> None:
    """Bring saved findings' verdicts up to date, in memory and in the database. Hold the target's lock."""
    if not (findings := list(findings)):
        return
    history = History(target)
    changed = []
    for finding in findings:
        verdict = history.verdict(finding) if history.named else ("", None)
        if verdict != (finding.verdict, finding.verdict_expires_at):
            finding.verdict, finding.verdict_expires_at = verdict
            changed.append(finding)
    if changed:
        Finding.objects.bulk_update(changed, ["verdict", "verdict_expires_at"], batch_size=200)


def verdict_now(finding: Finding) -> str:
    """Expiry is judged at the moment of use, and does not wait for the tick."""
    expired = finding.verdict_expires_at and finding.verdict_expires_at <= timezone.now()
    return "" if expired else finding.verdict
