"""Severities and results as the back office shows them."""

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from scans.models.choices import Severity
from scans.models.findings import Finding
from scans.models.runs import Run
from scans.results import Result, counts, run_result
from scans.triage.verdicts import verdict_now

TONES: dict[str, str] = {
    Severity.CRITICAL: "dc-danger",
    Severity.HIGH: "dc-danger",
    Severity.MEDIUM: "dc-warning",
    Result.FAILED: "dc-danger",
    Result.PARTIAL: "dc-warning",
    Result.NEVER: "dc-warning",
    Result.CLEAN: "dc-success",
}


def badges(*labels: tuple[str, StrOrPromise]) -> SafeString:
    """Each label comes with the severity or result whose colour it takes."""
    rows = ((TONES.get(key, ""), label) for key, label in labels)
    return format_html(
        '<span class="dc-row">{}</span>', format_html_join("", '<span class="dc-badge {}">{}</span>', rows)
    )


def result_badges(result: Result, last_good: Run | None) -> SafeString:
    found = counts(last_good) if last_good else {}
    totals = [(key, f"{Severity(key).label} {count}") for key, count in found.items() if count]
    return badges(*([] if result == Result.FINDINGS else [(result, result.label)]), *totals)


def run_badges(run: Run) -> SafeString:
    if run.status == Run.Status.PENDING:
        return badges(("", run.get_status_display()))
    counted = run.status == Run.Status.DONE and not run.overtaken
    return result_badges(run_result(run), run if counted else None)


def severity_badges(finding: Finding) -> SafeString:
    rating = ("", _("Notice")) if finding.notice else (finding.severity, finding.get_severity_display())
    return badges(rating, *([(Severity.CRITICAL, _("Exploited"))] if finding.exploited else []))


def standing_badges(finding: Finding) -> SafeString:
    state = (Result.CLEAN if finding.state == Finding.State.FIXED else "", finding.get_state_display())
    return badges(state, *([("", finding.get_verdict_display())] if verdict_now(finding) else []))
