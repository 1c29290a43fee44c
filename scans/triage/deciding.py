"""Recording triage: by a person here, and from a document in `importing`."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import User
from scans.models.findings import Finding
from scans.models.targets import Target
from scans.models.triage import Triage
from scans.triage.verdicts import reapply

MAX_FINDINGS = 5000
MAX_REASON = 4000


@transaction.atomic
def decide(
    findings: Iterable[Finding], *, verdict: str, reason: str, by: User, expires_at: datetime | None = None
) -> int:
    """Give findings a verdict for all their versions, or lift theirs with a blank one. Returns how many."""
    chosen = {finding.pk: finding.target_id for finding in findings}
    check(len(chosen), verdict, reason, expires_at)
    targets = lock(chosen.values())
    # Read again under the lock, as a scan may just have renamed them or found them exploited.
    current = list(Finding.objects.filter(pk__in=chosen))
    fields = {"verdict": verdict, "reason": reason.strip(), "expires_at": expires_at, "by": by.email}
    Triage.objects.bulk_create((decision(finding, **fields) for finding in current), batch_size=500)
    by_target = defaultdict(list)
    for finding in current:
        by_target[finding.target_id].append(finding)
    for target in targets:
        settle(target, by_target[target.pk])
    return len(current)


def check(count: int, verdict: str, reason: str, expires_at: datetime | None) -> None:
    if count > MAX_FINDINGS:
        cause = _("Triage at most %(limit)s findings at a time.") % {"limit": MAX_FINDINGS}
        raise ValidationError({"findings": ValidationError(cause, "max_length")})
    if verdict and not reason.strip():
        raise ValidationError({"reason": ValidationError(_("Say why, for whoever audits this."), "required")})
    if expires_at and not verdict:
        raise ValidationError({"expires_at": ValidationError(_("Only a verdict can expire."), "invalid")})
    if expires_at and expires_at <= timezone.now():
        raise ValidationError({"expires_at": ValidationError(_("The expiry must be in the future."), "past")})


def lock(target_ids: Iterable[int]) -> list[Target]:
    """The lock under which scans commit. Taken in order, so that two bulk decisions cannot deadlock."""
    return list(Target.objects.select_for_update(no_key=True).filter(pk__in=set(target_ids)).order_by("pk"))


def decision(finding: Finding, **fields: Any) -> Triage:
    return Triage(
        target_id=finding.target_id,
        ids=list(dict.fromkeys([finding.main_id, *finding.ids])),
        package_key=finding.package_key,
        package=finding.package,
        exploited=finding.exploited,
        **fields,
    )


def settle(target: Target, findings: list[Finding]) -> None:
    """Apply new decisions. A lifted verdict counts as just expired, so the tick sends what it held back."""
    silenced = [finding for finding in findings if finding.verdict or finding.verdict_expires_at]
    reapply(target, findings)
    lifted = [finding.pk for finding in silenced if not finding.verdict]
    Finding.objects.filter(pk__in=lifted).update(verdict_expires_at=timezone.now())
