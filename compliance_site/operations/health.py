"""What needs attention. The home page, `status`, `/healthz` and the heartbeat all ask here."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from alerts.delivery import RETRY_FOR
from alerts.models.ledger import Notification
from alerts.transports import mail_configured
from compliance_site.operations.broker import broker_is_down
from core.projects.access import visible
from core.tenancy.identity import in_tenant, system
from core.tenancy.members import Membership
from core.work.pulses import Pulse
from recurrence.models.jobs import Job
from scans.feeds.syncing import stale_feeds
from scans.models.runs import Run

MISSED_TICKS = 3
FAILURES_WITHIN = timedelta(days=30)
COUNT_UP_TO = 1000


class Trouble(NamedTuple):
    code: str
    text: str
    page: str = ""  # the admin list that shows it
    query: str = ""

    @property
    def url(self) -> str:
        return f"{reverse(f'admin:{self.page}_changelist')}?{self.query}".rstrip("?") if self.page else ""


def troubles(member: Membership | None = None) -> list[Trouble]:
    """Of the whole installation; or of its machinery and of the rows that the member may see."""
    with in_tenant(member.tenant_id) if member else system("health"):
        return [*clock_troubles(), *service_troubles(), *work_troubles(member)]


def clock_troubles() -> Iterator[Trouble]:
    pulses = Pulse.objects.in_bulk()
    # Under cron the sweep runs only as often as the tick, so they have the same allowance.
    late = timezone.now() - timedelta(
        seconds=MISSED_TICKS * max(settings.TICK_SECONDS, settings.SWEEP_SECONDS)
    )
    for duty, name in (("tick", _("The tick")), ("sweep", _("The sweep"))):
        pulse = pulses.get(duty)
        if pulse is None:
            text = _("%(duty)s has never run, so work that comes due does not start.")
            yield Trouble(f"{duty}_late", text % {"duty": name})
        elif pulse.finished_at < late:
            text = _("%(duty)s has not run for %(time)s, so work that comes due does not start.")
            yield Trouble(f"{duty}_late", text % {"duty": name, "time": timesince(pulse.finished_at)})
        elif pulse.broken_steps:
            text = _("%(duty)s broke at %(steps)s. The log has the cause.")
            yield Trouble(f"{duty}_broken", text % {"duty": name, "steps": ", ".join(pulse.broken_steps)})


def service_troubles() -> Iterator[Trouble]:
    if broker_is_down():
        yield Trouble("broker_down", _("The broker does not answer. Work is kept, and waits until it does."))
    if not mail_configured():
        yield Trouble("no_mail_server", _("No mail server is configured. Set EMAIL_URL."))
    if stale := stale_feeds():
        text = _("These advisories are out of date, so scans may miss findings: %(feeds)s.")
        yield Trouble("stale_feeds", text % {"feeds": ", ".join(feed.name for feed in stale)}, "scans_feed")


def work_troubles(member: Membership | None) -> Iterator[Trouble]:
    for rows, trouble in suspects():
        seen = visible(rows, member) if member else rows
        if count := seen.values("pk")[:COUNT_UP_TO].count():
            number = f"{count:,}{'+' if count == COUNT_UP_TO else ''}"
            values = {"count": number, "minutes": settings.LONGEST_WAIT_MINUTES}
            yield trouble._replace(text=trouble.text % values)


def suspects() -> Iterator[tuple[QuerySet[Any], Trouble]]:
    """A partial index serves each of these, so the size of the history does not matter."""
    now = timezone.now()
    long_ago = now - timedelta(minutes=settings.LONGEST_WAIT_MINUTES)
    jobs, scans, mail = "recurrence_job", "scans_run", "alerts_notification"

    text = _("Jobs that came due over %(minutes)s minutes ago and have not started: %(count)s.")
    yield Job.objects.filter(next_due_at__lt=long_ago, error=""), Trouble("jobs_waiting", text)

    text = _("Jobs set aside because of an error: %(count)s.")
    yield Job.objects.exclude(error=""), Trouble("jobs_set_aside", text, jobs, "due=set_aside")

    text = _("Scans that have waited over %(minutes)s minutes for a worker: %(count)s.")
    yield Run.objects.filter(available_at__lt=long_ago), Trouble("scans_waiting", text, scans)

    # This covers a dead worker and a server that keeps deferring alike.
    late = Q(available_at__lt=long_ago) | Q(retry_until__lt=long_ago + RETRY_FOR)
    stuck = Notification.objects.filter(late, available_at__isnull=False).order_by("priority")  # as its index
    text = _("Messages that have waited over %(minutes)s minutes to be sent: %(count)s.")
    yield stuck, Trouble("mail_waiting", text, mail, "result__exact=pending&kind__exact=all")

    failed = Notification.objects.filter(
        ~Exists(Notification.objects.filter(original=OuterRef("pk"))),
        result=Notification.Result.FAILED,
        created_at__gt=now - FAILURES_WITHIN,
    )
    text = _("Messages of the last 30 days that failed and were not sent again: %(count)s.")
    yield failed, Trouble("mail_failed", text, mail, "result__exact=failed&kind__exact=all")
