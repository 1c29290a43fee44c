import pytest
from django.utils import timezone

from recurrence.advancing import advance_due_jobs
from tests.clients import api_as, browser_as
from tests.factories import AuditFactory
from tests.people.conftest import make_job


@pytest.fixture
def audit(project):
    return AuditFactory(project=project)


@pytest.fixture
def job(project, audit):
    return make_job(project, audit=audit)


def next_due(job):
    job.refresh_from_db()
    return job.next_due_at


def test_closing_an_audit_first_lists_the_jobs_it_will_stop(manager, project, audit, job):
    make_job(project, name="Unrelated")
    browser, url = browser_as(manager), f"/admin/core/audit/{audit.pk}/close/"

    page = browser.get(url).text
    audit.refresh_from_db()
    assert ("Monthly review" in page, "Unrelated" in page, audit.status) == (True, False, "open")

    browser.post(url, {"confirmed": 1})
    audit.refresh_from_db()
    assert audit.status == "closed"


def test_the_api_previews_the_jobs_that_would_stop(manager, project, audit, job):
    make_job(project, name="Unrelated")

    def preview(owner):
        return [
            row["name"] for row in api_as(manager).get(f"/api/v1/{owner}/jobs-to-stop/").json()["results"]
        ]

    assert preview(f"audits/{audit.uid}") == ["Monthly review"]
    assert preview(f"projects/{project.uid}") == ["Monthly review", "Unrelated"]


def test_reopening_an_audit_through_the_api_resumes_its_jobs(manager, audit, job):
    api, url = api_as(manager), f"/api/v1/audits/{audit.uid}/"
    api.patch(url, {"status": "closed"})
    advance_due_jobs()
    assert next_due(job) is None

    api.patch(url, {"status": "open"})

    assert next_due(job) > timezone.now()


@pytest.mark.parametrize("ending", ["complete", "archive"])
def test_reopening_a_project_in_the_back_office_resumes_its_jobs(manager, project, job, ending):
    browser = browser_as(manager)
    browser.post(f"/admin/core/project/{project.pk}/{ending}/", {"confirmed": 1})
    advance_due_jobs()
    assert next_due(job) is None

    browser.post(f"/admin/core/project/{project.pk}/reopen/", {"confirmed": 1})

    assert next_due(job) > timezone.now()


def test_a_plain_participant_cannot_close_an_audit(engineer, audit):
    assert (
        browser_as(engineer).post(f"/admin/core/audit/{audit.pk}/close/", {"confirmed": 1}).status_code == 403
    )
