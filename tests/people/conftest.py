import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from alerts.delivery import deliver_next
from core.models import Participant
from recurrence.jobs import save_job
from recurrence.models.jobs import Job
from tests.smtp import text_of

PASSWORD = "seven quiet lanterns"
NEW_PASSWORD = "a longer paper bridge"


@pytest.fixture(autouse=True)
def no_attempts_yet():
    cache.clear()


def with_password(member):
    member.user.set_password(PASSWORD)
    member.user.save()
    return member


def sign_in(client, user, password=PASSWORD, url="/accounts/login/"):
    return client.post(url, {"login": user.email, "password": password})


def signed_in(client):
    return "_auth_user_id" in client.session


def mailed_link(smtp, address):
    while deliver_next():
        pass
    return re.search(r"http://testserver(/accounts/\S+)", text_of(smtp.to(address)[-1]))[1]


def make_job(project, *assignees, name="Monthly review", audit=None):
    job = Job(project=project, name=name, audit=audit)
    recurrence = {"unit": "monthly", "interval": 1, "starts_at": timezone.now() - timedelta(hours=1)}
    save_job(job, by=None, assignees=[member.user for member in assignees], recurrence=recurrence)
    return Job.objects.get(pk=job.pk)


def place(member, project):
    return Participant.objects.get(user=member.user, project=project)


def assignees(job):
    return [participant.user for participant in job.assignees.all()]
