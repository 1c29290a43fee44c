"""The wording of finding alerts, their escalations and the test message."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext_lazy

from alerts.acknowledging import link_to
from alerts.cases import mail  # noqa: F401 (only an app's own `mail` module is discovered)
from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification
from scans.models.choices import Severity

REASONS = {
    "new": gettext_lazy("New"),
    "raised": gettext_lazy("Raised"),
    "returned": gettext_lazy("Returned"),
    "exploited": gettext_lazy("Newly exploited"),
    "open": pgettext_lazy("finding in a summary", "Open"),
}
STAND_INS = {
    "no_address": gettext_lazy(
        "You get this because none of the target's recipients has an address. Please correct its list."
    ),
    "none_listed": gettext_lazy("You get this because the target lists nobody to alert."),
}


@composes(Kind.SCAN_ALERT)
def finding_alert(row: Notification) -> Message:
    facts = row.facts
    if facts["summary"]:
        heading = _("Open findings in %(name)s")
        opening = _("You are now alerted about %(name)s in the project %(project)s. These findings are open.")
    elif facts["first_scan"]:
        heading = _("New findings in %(name)s")
        opening = _("The first scan of %(name)s in the project %(project)s has findings that need attention.")
    else:
        heading = _("New findings in %(name)s")
        opening = _(
            "%(name)s in the project %(project)s has findings that are new or worse since the previous scan."
        )
    closing = [str(STAND_INS[facts["stand_in"]])] if facts["stand_in"] else []
    return about_findings(row, heading % names(row), opening % names(row), *closing)


@composes(Kind.ESCALATION)
def escalation(row: Notification) -> Message:
    assert row.alert
    raised = f"{timezone.localtime(row.alert.raised_at):%Y-%m-%d %H:%M} ({row.time_zone})"
    opening = ngettext(
        "Nobody acknowledged the alert about %(name)s in the project %(project)s within %(hours)d hour."
        " It was raised at %(time)s.",
        "Nobody acknowledged the alert about %(name)s in the project %(project)s within %(hours)d hours."
        " It was raised at %(time)s.",
        row.facts["hours"],
    ) % (names(row) | {"hours": row.facts["hours"], "time": raised})
    return about_findings(row, _("Unacknowledged alert about %(name)s") % names(row), opening)


@composes(Kind.TEST)
def trial(row: Notification) -> Message:
    return Message(
        _("Test message from Duecourse"),
        [_("%(name)s asked for this test. Messages from Duecourse reach you.") % {"name": row.facts["by"]}],
    )


def names(row: Notification) -> dict[str, Any]:
    return {"name": row.facts["job_name"] or row.facts["target"], "project": row.project}


def counts(facts: dict[str, Any]) -> str:
    text = _("critical %(new_critical_count)d, high %(new_high_count)d") % facts
    return (
        _("exploited %(count)d, %(others)s") % {"count": facts["exploited_count"], "others": text}
        if facts.get("exploited_count")
        else text
    )


def about_findings(row: Notification, heading: str, *paragraphs: str) -> Message:
    facts, worst = row.facts, row.facts["worst"]
    details = [
        _("Target: %(target)s. Source: %(source_name)s.") % facts,
        _("Findings: %(counts)s.") % {"counts": counts(facts)},
    ]
    if facts["partial"]:
        details.append(_("Part of the source could not be checked, so there may be more."))
    if facts["count"] > len(worst):
        details.append(
            _("The worst %(shown)d of %(count)d:") % {"shown": len(worst), "count": facts["count"]}
        )
    # Spelled out, because reverse() would load every admin page into the mail workers.
    links = [(_("See the scan"), f"/admin/scans/run/{row.run_id}/change/")]
    if facts["exploited_count"]:
        links.append((_("Open a reporting case"), f"/admin/alerts/case/add/?run={row.run_id}"))
    return Message(
        _("[%(project)s] %(heading)s: %(counts)s")
        % {"project": row.project, "heading": heading, "counts": counts(facts)},
        [*paragraphs, *details],
        [[_("Vulnerability"), _("Package"), _("Severity"), _("Fixed in"), _("Why")], *map(cells, worst)],
        links,
        private_link=(_("Acknowledge"), link_to(row)),
    )


def cells(finding: dict[str, Any]) -> list[str]:
    severity = str(Severity(finding["severity"]).label)
    return [
        finding["id"],
        finding["package"],
        _("%(severity)s, exploited") % {"severity": severity} if finding["exploited"] else severity,
        finding["fixed_version"] or _("no fix known"),
        str(REASONS[finding["reason"]]),
    ]
