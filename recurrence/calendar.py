"""Each person's due dates as an iCalendar feed. Calendars cannot sign in, so the address is the secret."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core.models import Membership
from core.tenancy.identity import in_tenant, system
from recurrence.agenda import mine
from recurrence.models.calendars import CalendarKey
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.stopping import ENDED
from recurrence.summary import next_dates

DATES_AHEAD = 12
MAX_JOBS = 500  # those due soonest
Entry = tuple[Job, str, str, datetime]  # with its identity within the job, its title and its time


def feed_url(member: Membership) -> str:
    key, _made = CalendarKey.objects.get_or_create(membership=member)
    return f"{settings.SITE_URL.rstrip('/')}{reverse('calendar', args=[key.secret])}"


def revoke_feed(member: Membership) -> None:
    CalendarKey.objects.filter(membership=member).delete()


def entries(member: Membership) -> Iterator[Entry]:
    jobs = mine(Job.objects.exclude(ENDED), member.user)
    repeating = jobs.exclude(next_due_at=None).select_related("project", "audit")
    for job in repeating.order_by("next_due_at")[:MAX_JOBS]:
        for number, due_at in enumerate(next_dates(job, DATES_AHEAD), job.round + 1):
            yield job, str(number), job.name, due_at
    under_way = Round.objects.filter(job__in=jobs, status=Round.Status.OPEN).select_related("job__project")
    for current in under_way.order_by("-due_at")[:MAX_JOBS]:
        job = current.job
        if current.number > 1:
            yield job, str(current.number), job.name, current.due_at
        if current.deadline:
            title = _("Deadline: %(job)s") % {"job": job.name}
            yield job, f"{current.number}-deadline", title, current.deadline


def calendar_of(member: Membership) -> bytes:
    from icalendar import Calendar, Event  # slow to import

    calendar, now = Calendar(), timezone.now()
    calendar.add("prodid", "-//Duecourse//Due dates//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"Duecourse · {member.tenant.name}")
    for job, name, title, at in entries(member):
        event, link = Event(), settings.SITE_URL.rstrip("/") + job.admin_url
        event.add("uid", f"{job.uid}-{name}")
        event.add("dtstamp", now)
        event.add("dtstart", at)
        event.add("duration", timedelta(minutes=30))
        event.add("transp", "TRANSPARENT")
        event.add("summary", title)
        event.add("description", f"{job.project.name}\n{link}")
        event.add("url", link)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


@require_safe
@never_cache
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    people = Membership.objects.filter(user__is_active=True).select_related("user", "tenant")
    with system("credential"):
        member = people.filter(calendar_key__secret=secret).first()
    if member is None:
        raise Http404
    with in_tenant(member.tenant_id), translation.override(member.language):
        return HttpResponse(calendar_of(member), content_type="text/calendar; charset=utf-8")
