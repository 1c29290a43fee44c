"""The report's tables on who was told what, and when."""

from collections.abc import Iterator

from django.db.models import Prefetch, QuerySet
from django.utils.html import format_html
from django.utils.translation import gettext as _

from alerts.cases.history import changes_in
from alerts.cases.mail import local
from alerts.describing import about, joined
from alerts.mail import counts
from alerts.models.alerts import Alert
from alerts.models.cases import Case
from alerts.models.ledger import Kind, Notification
from compliance_site.proof.cells import Table, delivery, lines, marked, recipient
from compliance_site.proof.periods import paged
from compliance_site.proof.scope import Scope


def sent(scope: Scope, alert: Alert, kind: Kind) -> list[object]:
    rows = (row for row in alert.notifications.all() if row.kind == kind)
    return [format_html("{} · {}", delivery(scope, row), recipient(row)) for row in rows]


def alert_row(scope: Scope, alert: Alert) -> list[object]:
    facts = alert.facts
    worst = ", ".join(finding["id"] for finding in facts["worst"]) + " …" * (
        facts["count"] > len(facts["worst"])
    )
    acknowledged = [f"{local(each.at)} · {each.by}" for each in alert.acknowledgements.all()]
    return [
        local(alert.raised_at),
        lines(
            [
                facts["target"],
                marked(counts(facts), "dc-danger") if alert.exploited else counts(facts),
                worst,
                alert.summary and _("A summary of open findings, for a new recipient"),
            ]
        ),
        lines(sent(scope, alert, Kind.SCAN_ALERT)) or marked(_("Nobody was listed to alert"), "dc-warning"),
        lines(sent(scope, alert, Kind.ESCALATION)),
        lines(acknowledged) or marked(_("Not acknowledged"), "dc-danger" if alert.exploited else ""),
    ]


def alerts(scope: Scope) -> Table:
    messages = Prefetch("notifications", Notification.objects.defer("body", "html").order_by("pk"))
    return Table(
        _("Finding alerts"),
        _(
            "An alert is raised when a scan finds something serious that is new or worse. Sent means that the"
            " receiving server accepted it. If nobody acknowledges it in time, it is"
            " escalated to the deputies."
        ),
        [_("Found"), _("What"), _("Sent"), _("Escalated"), _("Acknowledged")],
        (alert_row(scope, alert) for alert in paged(scope.alerts(), messages, "acknowledgements")),
    )


def case_tables(case: Case) -> Iterator[Table]:
    facts = [
        _("This is a drill, not a real report.") if case.drill else "",
        f"{case.get_track_display()} · {case.get_status_display()}",
        case.not_reportable_reason,
        _(
            "Aware since %(aware)s. Remedy available: %(remedy)s. Affected users told:"
            " %(told)s. Owner: %(owner)s."
        )
        % {
            "aware": local(case.aware_at),
            "remedy": local(case.remedy_at),
            "told": local(case.users_told_at),
            "owner": case.owner.email if case.owner else "—",
        },
    ]
    yield Table(
        str(case),
        lines(facts),
        [_("Stage"), _("Deadline"), _("Filed at"), _("Result"), _("Reference"), _("What it stated")],
        (
            [
                filing.stage.label,
                local(filing.due),
                local(filing.filed_at),
                marked(filing.state.label, filing.tone),
                filing.reference,
                lines(
                    format_html("<i>{}:</i> {}", topic.label, topic.text)
                    for topic in filing.topics
                    if topic.text and filing.filed_at
                ),
            ]
            for filing in case.filings
        ),
        level=3,
    )
    history = (
        [local(row.at), row.by, row.get_kind_display(), lines(changes_in(row))] for row in case.events.all()
    )
    yield Table(_("History"), "", [_("Time"), _("By"), _("Event"), _("What")], history, level=4)


def cases(scope: Scope) -> Iterator[Table]:
    intro = _(
        "Article 14 of the Cyber Resilience Act asks for an early warning within 24 hours of"
        " becoming aware, a"
        " notification within 72 hours, and a final report. People file these and enter the times here."
    )
    nothing = "" if scope.cases().exists() else _("None in this period.")
    yield Table(_("Reporting cases"), lines([intro, nothing]), [], [])
    for case in paged(scope.cases(), "tenant", "owner", "events"):
        yield from case_tables(case)


def message_table(scope: Scope, title: str, intro: str, rows: QuerySet[Notification]) -> Table:
    return Table(
        title,
        intro,
        [_("Time"), _("What"), _("Recipient"), _("Sent")],
        (
            [local(row.created_at), row.subject or joined(*about(row)), recipient(row), delivery(scope, row)]
            for row in paged(rows)
        ),
    )


def support_reminders(scope: Scope) -> Table:
    intro = _(
        "Sent 90, 30 and 7 days before support ends for a version of this project's systems."
        " A person gets one"
        " mail for all their projects, so its attempts may be sealed in another chain."
    )
    return message_table(scope, _("End-of-support reminders"), intro, scope.support_reminders())


def reminders(scope: Scope) -> Table:
    intro = _("Reminders of jobs and of reporting deadlines, and summaries.")
    return message_table(scope, _("Other messages"), intro, scope.reminders())
