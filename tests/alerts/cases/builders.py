import re
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from alerts.cases.keeping import open_case
from alerts.cases.reminding import remind
from alerts.models.cases import Case
from alerts.models.ledger import Notification
from core.tenancy.identity import system

AWARE = datetime(2027, 3, 1, 1, 0, tzinfo=UTC)


def after(hours):
    return AWARE + timedelta(hours=hours)


def make_case(project, member, **fields):
    return open_case(
        Case(**{"project": project, "title": "Flaw", "aware_at": AWARE} | fields), by=member.user
    )


def reminded():
    """Sweep, and give the reminders that this sweep added."""
    known = list(Notification.objects.values_list("pk", flat=True))
    with system("sweep"):
        remind()
    rows = Notification.objects.exclude(pk__in=known).order_by("pk")
    return [(row.facts["filing"], row.stage, row.recipient_email.partition("@")[0]) for row in rows]


def as_shown(response):
    """What a browser would post if nothing were touched."""
    form = response.context["adminform"].form
    hidden = dict(re.findall(r'name="(initial-\w+)" value="([^"]*)"', response.text))
    with timezone.override(response.wsgi_request.member.time_zone):
        return {field.name: field.value() for field in form if field.value() is not None} | hidden
