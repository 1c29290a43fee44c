"""A batch's report as a table, and its schedule's trend."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Sum
from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.models import Membership
from core.projects.charts import Column, bar_chart
from core.projects.tables import csv_download
from scans.batches import add_up, batches_for, runs_for
from scans.models.batches import Batch
from scans.models.choices import Severity, severities_at
from scans.models.runs import Run

TREND_LENGTH = 12


def rows(batch: Batch, member: Membership) -> Iterator[list[Any]]:
    severities = severities_at(batch.threshold)
    yield [
        *(_("Project"), _("Target"), _("Result"), _("Checked"), _("Not checked"), _("Partial")),
        *(str(Severity(name).label) for name in severities),
        *(_("Findings fixed"), _("Pull request"), _("Error")),
    ]
    runs = runs_for(member).filter(batches=batch).annotate(fixed=Sum("fixes__fixed_count", default=0))
    for run in runs.prefetch_related("target__project").defer("problems").order_by("pk"):
        # A zero would pass for a clean result.
        counts = [
            getattr(run, f"{name}_count") if run.status == Run.Status.DONE else None for name in severities
        ]
        state = [run.get_status_display(), run.checked, run.unchecked, run.partial]
        yield [
            run.target.project.name,
            run.target.name,
            *state,
            *counts,
            run.fixed,
            run.pull_request_url,
            run.error,
        ]


def report_csv(batch: Batch, member: Membership) -> HttpResponse:
    return csv_download(f"batch-{batch.pk}.csv", rows(batch, member))


def trend(schedule_id: int, member: Membership) -> dict[str, Any]:
    latest = batches_for(Batch.objects.filter(firing__schedule=schedule_id), member).order_by("-pk")[
        :TREND_LENGTH
    ]
    return bar_chart(
        Column(
            label=f"{timezone.localtime(batch.created_at):%m-%d}",
            url=batch.admin_url,
            parts={Severity(name): count for name, count in totals.findings.items()},
        )
        for batch, totals in add_up(list(latest)[::-1], member).items()
        if totals.completed_count
    )
