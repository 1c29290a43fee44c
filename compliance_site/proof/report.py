"""A pack's report: one HTML page that needs nothing else, written a row at a time."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Q
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.html import conditional_escape

from compliance_site.models.proof import Chain
from compliance_site.proof import tables, telling
from compliance_site.proof.cells import Table
from compliance_site.proof.scope import Scope


def report(scope: Scope, chain: Chain) -> Iterator[str]:
    context = {
        "project": scope.project,
        "period": scope.period,
        "chain": chain,
        "made_at": timezone.now(),
        "zone": timezone.get_current_timezone_name(),
        "language": translation.get_language(),
    }
    yield render_to_string("proof/report.html", context | totals(scope))
    for table in (
        *telling.cases(scope),
        telling.alerts(scope),
        tables.rounds(scope),
        telling.support_reminders(scope),
        tables.runs(scope),
        tables.triage(scope),
        tables.changes(scope),
        telling.reminders(scope),
    ):
        yield from written(table)
    yield "</body></html>\n"


def written(table: Table) -> Iterator[str]:
    """The rows go round the template engine, which would hold them all and take ten times as long."""
    rows = (
        "<tr>" + "".join(f"<td>{conditional_escape(str(cell or '—'))}</td>" for cell in row) + "</tr>\n"
        for row in table.rows
    )
    first = next(rows, "")
    yield render_to_string("proof/table.html", {"table": table, "has_rows": bool(first)})
    if first:
        yield first
        yield from rows
        yield "</tbody></table>\n"


def count(**conditions: Any) -> Count:
    return Count("pk", filter=Q(**conditions))


def totals(scope: Scope) -> dict[str, Any]:
    rounds = scope.rounds().aggregate(
        completed=count(status="completed"),
        late=count(status="completed", finished_at__gt=F("deadline")),
        missed=count(status="missed"),
        open=count(status="open"),
    )
    real = scope.cases().filter(drill=False).select_related("tenant")
    return {
        "rounds": rounds | {"on_time": rounds["completed"] - rounds["late"]},
        "alerts": scope.alerts().aggregate(
            all=Count("pk"),
            with_exploited=count(exploited=True),
            acknowledged=count(acknowledged_at__isnull=False),
            escalated=count(escalated_at__isnull=False),
        ),
        "cases": scope.cases().aggregate(real=count(drill=False), drills=count(drill=True)),
        "filings": Counter(filing.state.value for case in real for filing in case.filings),
        "runs": scope.runs().aggregate(
            all=Count("pk"), failed=count(status="failed"), part=count(partial=True)
        ),
        "messages": scope.messages()
        .filter(project=scope.project)
        .aggregate(sent=count(result="sent"), failed=count(result="failed"), pending=count(result="pending")),
    }
