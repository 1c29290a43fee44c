"""The report's tables on recurring work, scans and settings."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from alerts.cases.mail import local
from compliance_site.proof.cells import Table, lines, linked, marked
from compliance_site.proof.files import evidence_files, source_files
from compliance_site.proof.periods import paged
from compliance_site.proof.scope import Scope
from recurrence.models.rounds import Round
from scans.models.runs import Run

SETTINGS = {
    "recipients": gettext_lazy("Alert recipients"),
    "assignees": gettext_lazy("Assignees"),
    "recurrence": gettext_lazy("Recurrence"),
}


def verdict(row: Round) -> object:
    if row.status == Round.Status.COMPLETED:
        return marked(_("Late"), "dc-warning") if row.late else marked(_("On time"), "dc-success")
    if row.status == Round.Status.MISSED:
        return marked(_("Missed"), "dc-danger")
    if not row.finished_at and row.deadline and row.deadline < timezone.now():
        return marked(_("Overdue"), "dc-danger")
    return row.get_status_display()


def work_in(scope: Scope, row: Round) -> Iterator[object]:
    for item in sorted(row.evidence.all(), key=lambda item: item.created_at):
        files = [linked(scope, item.file_name, file.path) for file in evidence_files(item)]
        about = [item.added_by, local(item.created_at)]
        about += [_("superseded")] * hasattr(item, "superseded_by") + [_("not sealed yet")] * (
            not item.sealed
        )
        yield format_html(
            "{} {} <small>({})</small>", files[0] if files else item.url, item.note, ", ".join(about)
        )
    for answer in row.answers.all():
        about = [answer.answered_by, *[_("carried over")] * answer.carried_over]
        yield format_html(
            "<i>{}</i> {} <small>({})</small>", answer.question.text, answer.text, ", ".join(about)
        )


def rounds(scope: Scope) -> Table:
    return Table(
        _("Recurring work"),
        _(
            "Each time a job comes due, a round begins. It is on time if it was completed"
            " before its deadline,"
            " or with no deadline, before the next round. It is late if completed after its"
            " deadline, and missed"
            " if still unfinished when the next began. Round 1 begins when the job is made,"
            " so it rolls over instead."
        ),
        [
            _("Job"),
            _("Round"),
            _("Due"),
            _("Deadline"),
            _("Result"),
            _("Completed"),
            _("Evidence and answers"),
        ],
        (
            [
                row.job.name,
                row.number,
                local(row.due_at),
                local(row.deadline),
                lines(
                    [
                        verdict(row),
                        row.skipped and _("Periods skipped before it: %(count)d") % {"count": row.skipped},
                    ]
                ),
                lines([local(row.completed_at), row.completed_at and (row.completed_by or _("by its scan"))]),
                lines(work_in(scope, row)),
            ]
            for row in paged(scope.rounds(), "job", "evidence__superseded_by", "answers__question")
        ),
    )


def outcome(row: Run) -> list[object]:
    if row.status == Run.Status.FAILED:
        return [marked(row.get_status_display(), "dc-danger"), row.error]
    if row.overtaken:
        return [_("Overtaken by a newer scan")]
    return [
        _("%(checked)d checked, %(unchecked)d not checked") % vars(row),
        row.partial
        and marked(_("Part of the source could not be checked, so there may be more."), "dc-warning"),
        _(
            "Open findings: critical %(critical_count)d, high %(high_count)d, medium %(medium_count)d,"
            " low %(low_count)d, unrated %(unknown_count)d"
        )
        % vars(row),
    ]


def source(scope: Scope, row: Run) -> list[object]:
    name = next(
        (linked(scope, row.source_name, file.path) for file in source_files(row.upload)), row.source_name
    )
    fingerprint = row.upload.sha256 if row.upload else row.commit
    return [name, format_html("<code>{}</code>", fingerprint[:16])]


def runs(scope: Scope) -> Table:
    return Table(
        _("Scans"),
        _(
            "Each check of a product's components against known vulnerabilities. Under a"
            " source is the start of its hash."
        ),
        [_("Finished"), _("Target"), _("Started by"), _("Source"), _("Result")],
        (
            [
                local(row.finished_at),
                row.target.name,
                lines([row.get_trigger_display(), row.requested_by and row.requested_by.email]),
                lines(source(scope, row)),
                lines(outcome(row)),
            ]
            for row in paged(scope.runs(), "target", "upload", "requested_by")
        ),
    )


def triage(scope: Scope) -> Table:
    return Table(
        _("Triage"),
        _("Decisions that a finding does not affect the product, or that its risk is accepted."),
        [_("Time"), _("Target"), _("Vulnerability"), _("Decision"), _("Expires"), _("By")],
        (
            [
                local(row.at),
                row.target.name,
                f"{row} {row.version}",
                lines([row.get_verdict_display() or _("Earlier decision lifted"), row.reason]),
                local(row.expires_at),
                lines([row.by, row.document]),
            ]
            for row in paged(scope.triage(), "target")
        ),
    )


def setting(value: Any) -> object:
    if isinstance(value, dict):
        return ", ".join(str(each) if len(value) == 1 else f"{name}: {each}" for name, each in value.items())
    return lines(map(setting, value)) if isinstance(value, list) else value


def changes(scope: Scope) -> Table:
    return Table(
        _("Changes of settings"),
        _("Who changed whom to alert, who does a job, or how often it recurs."),
        [_("Time"), _("What"), _("Before"), _("After"), _("By")],
        (
            [
                local(row.at),
                lines([row.subject_name, SETTINGS.get(row.field, row.field)]),
                setting(row.before),
                setting(row.after),
                row.by,
            ]
            for row in paged(scope.changes())
        ),
    )
