"""What job reminders say."""

from datetime import datetime

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from alerts.messages import Message, composes
from alerts.models.ledger import Kind, Notification
from recurrence.models.rounds import Round
from recurrence.reminders import Stage
from recurrence.schedules import mail as mail  # delivery looks for composers only here
from recurrence.summary import when


def opening(stage: str) -> tuple[str, str]:
    """The subject and the first paragraph."""
    openings: dict[str, tuple[str, str]] = {
        Stage.DUE: (
            _("Round %(round)s is due: %(job_name)s"),
            _("Round %(round)s of “%(job_name)s” has started, in the project %(project)s."),
        ),
        Stage.STARTED: (
            _("Ready to start: %(job_name)s"),
            _("“%(job_name)s”, in the project %(project)s, no longer waits for another job."),
        ),
        Stage.NUDGE: (
            _("Time is running out: %(job_name)s"),
            _("Round %(round)s of “%(job_name)s”, in the project %(project)s, is not completed yet."),
        ),
        Stage.OVERDUE: (
            _("Overdue: %(job_name)s"),
            _("Round %(round)s of “%(job_name)s”, in the project %(project)s, was not completed in time."),
        ),
    }
    return openings[stage]


def details(current: Round) -> list[str]:
    lines = [_("Due: %(time)s") % {"time": zoned(current.due_at)}]
    if current.deadline:
        lines.append(_("Complete it by %(time)s.") % {"time": zoned(current.deadline)})
    if current.skipped:
        lines.append(_("Periods skipped before this round: %(count)s.") % {"count": current.skipped})
    if current.job.rounds.filter(number=current.number - 1, status=Round.Status.MISSED).exists():
        lines.append(_("The round before was missed."))
    return [*lines, *filter(None, [current.job.description])]


def zoned(moment: datetime) -> str:
    return f"{when(moment)} ({timezone.get_current_timezone_name()})"


@composes(Kind.JOB_REMINDER)
def reminder(row: Notification) -> Message:
    subject, first = (text % (row.facts | {"project": row.project}) for text in opening(row.stage))
    rounds = Round.objects.filter(job=row.facts["job"], number=row.facts["round"]).select_related("job")
    current = rounds.first()  # gone if the job was deleted in the meantime
    link = reverse("admin:recurrence_job_change", args=[row.facts["job"]])
    return Message(
        subject, [first, *(details(current) if current else ())], links=[(_("Open the job"), link)]
    )
