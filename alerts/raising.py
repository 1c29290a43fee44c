"""Records an alert and its ledger rows, and marks its findings as announced."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from alerts.addresses import Address
from alerts.ledger import record
from alerts.models.alerts import Alert
from alerts.models.ledger import Kind
from alerts.news import ALARMING, Standing, reason_to_alert
from scans.engine.bulk import among
from scans.models.findings import Finding, FindingEvent, untriaged
from scans.models.runs import Run
from scans.severity import RANK

WORST_SHOWN = 5


class Item(NamedTuple):
    """As much of a finding as an alert needs."""

    pk: int
    main_id: str
    package: str
    fixed_version: str
    severity: str
    exploited: bool
    announced_severity: str
    announced_exploited: bool

    @property
    def now(self) -> Standing:
        return Standing(self.severity, self.exploited)

    @property
    def announced(self) -> Standing:
        return Standing(self.announced_severity, self.announced_exploited)


def alarming(target_id: int) -> QuerySet[Finding]:
    serious = Q(severity__in=ALARMING) | Q(exploited=True)
    return Finding.objects.filter(
        serious, untriaged(), target=target_id, state=Finding.State.OPEN, notice=False
    )


def items_of(findings: QuerySet[Finding]) -> list[Item]:
    return list(map(Item._make, findings.values_list(*Item._fields)))


def raise_alert(
    run: Run, items: Sequence[Item], *, to: Sequence[Address], summary: bool = False, stand_in: str = ""
) -> Alert:
    """`stand_in` says why the managers get it in the recipients' place."""
    fresh = [item for item in items if reason_to_alert(item.now, item.announced)]
    alert = Alert.objects.create(
        project=run.target.project,
        run=run,
        summary=summary,
        finding_ids=[item.pk for item in items],
        facts=facts_of(run, items, summary=summary) | {"stand_in": stand_in},
        exploited=any(item.exploited for item in fresh),
        awaited=bool(fresh),
    )
    record_alert(Kind.SCAN_ALERT, alert, to=to)
    if to:
        remember(
            [item.pk for item in fresh if item.now.outranks(item.announced)], announced_severity=F("severity")
        )
        remember([item.pk for item in fresh if item.exploited], announced_exploited=True)
    return alert


def record_alert(kind: Kind, alert: Alert, *, to: Sequence[Address], **facts: Any) -> None:
    record(
        kind,
        tenant=alert.run.tenant,
        project=alert.project,
        occurrence=alert.occurrence,
        stage=alert.stage,
        to=to,
        facts=alert.facts | facts,
        run=alert.run,
        alert=alert,
    )


def remember(pks: list[int], **announced: Any) -> None:
    if pks:
        Finding.objects.filter(pk__in=among(pks)).update(**announced)


def facts_of(run: Run, items: Sequence[Item], *, summary: bool) -> dict[str, Any]:
    worst = sorted(items, key=lambda item: (not item.exploited, -RANK[item.severity], item.main_id))[
        :WORST_SHOWN
    ]
    changes = defaultdict(set)
    if run.previous_id and not summary:
        events = FindingEvent.objects.filter(run=run, finding__in=[item.pk for item in worst])
        for pk, kind in events.values_list("finding", "kind"):
            changes[pk].add(kind)
    previous = None if summary else run.previous
    return {
        "target": run.target.name,
        "job_name": run.target.label or None,
        "source_name": run.source_name,
        "summary": summary,
        "first_scan": not summary and previous is None,
        "previous_run": str(previous.uid) if previous else None,
        "count": len(items),
        "new_critical_count": sum(item.severity == "critical" for item in items),
        "new_high_count": sum(item.severity == "high" for item in items),
        "exploited_count": sum(item.exploited for item in items),
        "partial": run.partial,
        "worst": [
            {
                "id": item.main_id,
                "package": item.package,
                "fixed_version": item.fixed_version,
                "severity": item.severity,
                "exploited": item.exploited,
                "reason": "open" if summary else reason_to_alert(item.now, item.announced, changes[item.pk]),
            }
            for item in worst
        ],
    }
