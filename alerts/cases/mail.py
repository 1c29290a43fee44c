"""The wording of a case's reminders."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.cases.stages import Stage
from alerts.messages import Message, composes
from alerts.models.cases import Case
from alerts.models.ledger import Kind, Notification


def local(time: datetime | None) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M}" if time else "—"


@composes(Kind.CASE_REMINDER)
def case_reminder(row: Notification) -> Message:
    # Read now, because the row may have waited for a mail server.
    case = Case.objects.get(uid=row.facts["case"])
    filing = case.filing(Stage(row.facts["filing"]))
    names = {"case": case, "project": case.project, "stage": filing.stage.label, "zone": row.time_zone}
    paragraphs = [_("This is a drill. File nothing with the authorities.")] if case.drill else []
    if filing.owed and filing.due:
        paragraphs += [
            _("%(stage)s for “%(case)s” in the project %(project)s: the deadline is %(due)s (%(zone)s).")
            % (names | {"due": local(filing.due)}),
            _("It must state: %(topics)s.")
            % {"topics": "; ".join(str(topic.label) for topic in filing.topics)},
            _(
                "Duecourse files nothing for you. Once you have filed, record it on the case"
                " to stop these reminders."
            ),
        ]
    else:
        paragraphs.append(
            _("This reminder was delayed, and the case has moved on since. It now stands as below.")
        )
    return Message(
        f"{case} · {filing.stage.label}: {filing.headline} [{case.project}]",
        paragraphs,
        [
            [_("Stage"), _("Deadline"), _("Status")],
            *([str(each.stage.label), local(each.due), each.headline] for each in case.filings),
        ],
        # Spelled out, because reverse() would load every admin page into the mail workers.
        [(_("Open the case"), f"/admin/alerts/case/{case.pk}/change/")],
    )
