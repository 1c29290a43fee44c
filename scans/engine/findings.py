"""Bringing a target's stored findings in line with a survey. The caller holds the target's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import uuid4

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from scans.engine.bulk import among, insert, moment
from scans.engine.comparison import Outcome, Record, compare, names_of
from scans.engine.survey import Survey
from scans.feeds import lookup
from scans.feeds.storing import batches
from scans.models.choices import Severity
from scans.models.findings import Finding, FindingEvent
from scans.models.runs import Run
from scans.models.triage import Triage
from scans.severity import worst
from scans.triage.verdicts import reapply

COLUMNS = Record.__struct_fields__
REWRITTEN = ", ".join(f'"{name}" = excluded."{name}"' for name in (*COLUMNS[1:], "closed_at", "changed_in"))
UPSERT = f"ON CONFLICT (uid) DO UPDATE SET {REWRITTEN} RETURNING uid, id"


def update_findings(run: Run, survey: Survey) -> dict[str, int]:
    """Write only what changed. Gives the run's counts of open findings."""
    findings = Finding.objects.filter(target_id=run.target_id)
    stored = records(findings) if run.target.last_run_id else []
    outcomes = compare(stored, survey, lookup.exploited(names_of(stored, survey)))
    for batch in batches(outcome for outcome in outcomes if outcome.changed):
        write(run, batch)
    if run.target.last_run_id and Triage.objects.filter(target_id=run.target_id).exists():
        reapply(run.target, findings.filter(Q(changed_in=run.pk) | Q(verdict_expires_at__lte=timezone.now())))
    return count_open(outcome.now for outcome in outcomes)


def records(findings: QuerySet[Finding]) -> list[Record]:
    rows = findings.order_by("pk").values_list(*COLUMNS)
    return msgspec.convert(
        [dict(zip(COLUMNS, row, strict=True), uid=row[0].hex) for row in rows], list[Record]
    )


def count_open(findings: Iterable[Record]) -> dict[str, int]:
    counts = Counter(
        each.severity for each in findings if each.state == Finding.State.OPEN and not each.notice
    )
    return {f"{severity}_count": counts[severity] for severity in Severity.values}


def write(run: Run, outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        outcome.now.uid = outcome.now.uid or uuid4().hex
        if len(outcome.before) > 1:
            merge([each.uid for each in outcome.before])
    rows = as_rows(outcome.now for outcome in outcomes)
    written = insert(
        Finding, [*COLUMNS, "closed_at"], rows, UPSERT, target_id=run.target_id, changed_in=run.pk
    )
    ids = {str(uid).replace("-", ""): pk for uid, pk in written}
    events = [(ids[outcome.now.uid], kind) for outcome in outcomes for kind in outcome.events]
    if events:
        insert(FindingEvent, ["finding_id", "kind"], events, run_id=run.pk)
    if fixed := [pk for pk, kind in events if kind == FindingEvent.Kind.FIXED]:
        Finding.objects.filter(pk__in=among(fixed)).update(announced_severity="", announced_exploited=False)


def as_rows(findings: Iterable[Record]) -> Iterator[tuple[Any, ...]]:
    now = moment(timezone.now())
    for record in findings:
        yield (*msgspec.structs.astuple(record), None if record.state == "open" else now)


def merge(uids: list[str]) -> None:
    """A new alias has shown that these findings are one. The first inherits all that the others had."""
    survivor, *absorbed = sorted(
        Finding.objects.filter(uid__in=uids), key=lambda each: uids.index(each.uid.hex)
    )
    everyone = [survivor, *absorbed]
    announced = [each.announced_severity for each in everyone if each.announced_severity]
    Finding.objects.filter(pk=survivor.pk).update(
        found_at=min(each.found_at for each in everyone),
        announced_severity=worst(announced) if announced else "",
        announced_exploited=any(each.announced_exploited for each in everyone),
    )
    # Apps above this one point at findings too, and cannot be named here.
    for relation in Finding._meta.get_fields(include_hidden=True):
        if relation.one_to_many:
            links: Any = relation.related_model._base_manager  # type: ignore[union-attr]
            name = relation.remote_field.name  # type: ignore[union-attr]
            for pk in links.filter(**{f"{name}__in": absorbed}).values_list("pk", flat=True):
                try:
                    with transaction.atomic():
                        links.filter(pk=pk).update(**{name: survivor})
                except IntegrityError:
                    links.filter(pk=pk).delete()  # the survivor has the same link
    Finding.objects.filter(pk__in=[each.pk for each in absorbed]).delete()
