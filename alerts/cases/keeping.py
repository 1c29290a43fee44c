"""Opening and changing a case. Every change but a draft's becomes an event, with who made it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.cases.checks import FILED, TIMES, check_drafts, check_findings, check_owner, check_times, refusal
from alerts.cases.stages import FILING_COLUMNS, Stage
from alerts.cases.suggesting import first_drafts
from alerts.models.cases import Case, CaseEvent
from core.models import User
from scans.models.findings import Finding

REFERENCES = [reference for _time, reference in FILING_COLUMNS.values()]
TRACKED = ["title", "track", "owner", "findings", *TIMES, *REFERENCES, "not_reportable_reason"]
Drafts = dict[str, dict[str, str]]


@transaction.atomic
def open_case(case: Case, *, by: User, findings: Sequence[Finding] = ()) -> Case:
    case.owner = case.owner or by
    check_owner(case)
    check_findings(case, findings)
    check_drafts(case, case.drafts)
    case.drafts = merged(first_drafts(findings), case.drafts)
    store(case)
    case.findings.set(findings)
    keep_event(case, before={}, by=by)
    return case


@transaction.atomic
def change_case(case: Case, *, by: User, **values: Any) -> Case:
    """Only the given fields change, on the row as it is now, so two people do not undo each other's work."""
    case = locked(case)
    before = standing(case)
    if values.pop("drill", case.drill) != case.drill:
        raise refusal("drill", _("A case cannot become a drill, nor a drill a real case."), "fixed")
    findings, drafts = values.pop("findings", None), values.pop("drafts", {})
    for name, value in values.items():
        setattr(case, name, value)
    if "owner" in values:
        check_owner(case)
    if findings is not None:
        check_findings(case, findings)
        case.findings.set(findings)
    check_drafts(case, drafts)
    case.drafts = merged(case.drafts, drafts)
    for stage, filed in before["filed"].items():
        if any(filed.get(key, "") != text for key, text in drafts.get(stage, {}).items()):
            raise refusal("drafts", _("This stage is filed, so its draft cannot change."), "filed")
    store(case)
    keep_event(case, before=before, by=by)
    return case


@transaction.atomic
def record_filing(
    case: Case, *, stage: Stage, by: User, at: datetime | None = None, reference: str = ""
) -> Case:
    """Notes that a person has filed. We file nothing."""
    if locked(case).filing(stage).filed_at:
        raise refusal("stage", _("This stage is already filed. Correct its time on the case."), "filed")
    values = zip(FILING_COLUMNS[stage], (at or timezone.now(), reference), strict=True)
    return change_case(case, by=by, **dict(values))


def locked(case: Case) -> Case:
    return Case.objects.select_for_update(no_key=True).get(pk=case.pk)


def merged(old: Drafts, new: Drafts) -> Drafts:
    return {stage: old.get(stage, {}) | new.get(stage, {}) for stage in old | new}


def store(case: Case) -> None:
    case.clean_fields()
    check_times(case)
    if case.not_reportable_reason and case.final_report_at:
        cause = _("A case cannot both have a final report and be not reportable.")
        raise refusal("not_reportable_reason", cause, "invalid")
    case.status = Case.Status.REPORTED if case.final_report_at else Case.Status.OPEN
    if case.not_reportable_reason:
        case.status = Case.Status.NOT_REPORTABLE
    case.save()


def plain(value: Any) -> Any:
    return value.astimezone(UTC).isoformat() if isinstance(value, datetime) else value


def standing(case: Case) -> dict[str, Any]:
    dues = [f"{stage}_due" for stage in Stage]
    return {name: plain(getattr(case, name)) for name in (*TRACKED, *dues, "drill", "status")} | {
        "owner": case.owner.email if case.owner else None,
        "findings": sorted(map(str, case.findings.all())),
        "filed": {
            filing.stage.value: {topic.key: topic.text for topic in filing.topics}
            for filing in case.filings
            if filing.filed_at
        },
    }


def keep_event(case: Case, *, before: dict[str, Any], by: User) -> None:
    after = standing(case)
    changes = {
        name: {"before": before.get(name), "after": after[name]}
        for name in TRACKED
        if (before.get(name) or None) != (after[name] or None)
    }
    if changes:
        CaseEvent.objects.create(
            case=case, kind=kind_of(before, after), changes=changes, standing=after, by=by.email
        )


def kind_of(before: dict[str, Any], after: dict[str, Any]) -> CaseEvent.Kind:
    if not before:
        return CaseEvent.Kind.OPENED
    if bool(before["not_reportable_reason"]) != bool(after["not_reportable_reason"]):
        return CaseEvent.Kind.NOT_REPORTABLE if after["not_reportable_reason"] else CaseEvent.Kind.REOPENED
    filed = any(after[name] and not before[name] for name in FILED)
    return CaseEvent.Kind.FILED if filed else CaseEvent.Kind.CHANGED
