import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recurrence.evidence import add_evidence
from recurrence.jobs import save_job
from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.questionnaires import asked, sheet
from recurrence.rounds import current_round
from scans.recipients import listed
from tests.clients import browser_as
from tests.factories import MembershipFactory, ProjectFactory, TargetFactory
from tests.recurrence.builders import MONTHLY, make_job, taipei, tick
from tests.scans.builders import sbom

JOBS = "/admin/recurrence/job/"


def as_shown(page):
    """What a browser would post from the plan's form, untouched."""
    form = page.context["adminform"].form
    values = {field.name: field.value() for field in form if field.value() not in (None, False)}
    return values | {"initial-starts_at": form["starts_at"].initial}


def press(browser, job, button, **data):
    return browser.post(f"{JOBS}{job.pk}/{button}/", {"confirmed": "1", **data}, follow=True)


def test_a_new_scan_job_gets_a_target_with_its_recipients_and_a_warning(clock, project, manager):
    browser = browser_as(manager)
    typed = {"name": "Firmware", "kind": "scan", "unit": "monthly", "starts_at": "2027-01-31T09:00"}
    typed |= {"auto_execute": "on", "alert_recipients": ["party_role:supplier"]}
    page = browser.post(f"{JOBS}add/", as_shown(browser.get(f"{JOBS}add/")) | typed, follow=True)
    assert "↻ Monthly · round 1 · next 2027-01-31 09:00 · auto-execute · 1 extra recipient" in page.text
    assert "nothing to scan" in page.text
    assert listed(Job.objects.get().target) == [{"party_role": "supplier"}]


def test_the_default_frequency_is_preselected_and_alone_repeats_nothing(project, manager):
    project.default_frequency = "weekly"
    project.save()
    browser = browser_as(manager)
    shown = as_shown(browser.get(f"{JOBS}add/"))
    assert "needs a start time" in browser.post(f"{JOBS}add/", shown | {"name": "A", "unit": "daily"}).text
    browser.post(f"{JOBS}add/", shown | {"name": "B"})
    assert (shown["unit"], Job.objects.values_list("name", "repeats").get()) == ("weekly", ("B", False))


def test_someone_with_several_projects_chooses_one_first(project, admin):
    other, browser = ProjectFactory(), browser_as(admin)
    assert "adminform" not in browser.get(f"{JOBS}add/").context
    page = browser.post(f"{JOBS}add/", {"project": other.pk, "confirmed": "1"}, follow=True)
    assert as_shown(page)["project"] == other.pk


def test_a_form_opened_long_ago_rewinds_nothing(job, clock, manager):
    browser = browser_as(manager)
    stale = as_shown(browser.get(job.admin_url))
    save_job(job, by=None, recurrence={"starts_at": "2027-01-30 08:00:30"})
    clock("2027-01-31 09:00")
    tick()
    browser.post(job.admin_url, stale | {"name": "Renamed"})
    assert Job.objects.values_list("name", "next_due_at").get() == ("Renamed", taipei("2027-02-28 08:00:30"))


def test_an_assignee_attaches_evidence_and_completes_the_round_in_one_step(job, engineer):
    browser = browser_as(engineer)
    assert "Complete the round" in browser.get(job.admin_url).text
    page = press(browser, job, "complete", file=SimpleUploadedFile("minutes.pdf", b"%PDF"), number=1)
    assert (Job.objects.get().status, "minutes.pdf" in page.text) == ("completed", True)
    assert (
        browser.get(f"/admin/recurrence/evidence/{Evidence.objects.get().pk}/download/").getvalue() == b"%PDF"
    )


def test_nobody_acts_beyond_their_rights(job, engineer, auditor):
    assert browser_as(engineer).post(job.admin_url, {"name": "Mine"}).status_code == 403
    assert "Complete the round" not in browser_as(auditor).get(job.admin_url).text
    assert press(browser_as(auditor), job, "complete").status_code == 403
    assert browser_as(MembershipFactory()).get(job.admin_url).status_code == 404
    assert browser_as(engineer).get("/admin/recurrence/frequency/").status_code == 403


def test_a_file_is_uploaded_to_a_scan_job(project, engineer):
    job = make_job(project, target=TargetFactory(project=project))
    file = SimpleUploadedFile("router.cdx.json", sbom("pkg:npm/a@1.0.0"))
    assert "router.cdx.json" in press(browser_as(engineer), job, "upload", file=file).text


@pytest.mark.parametrize("button", ["attach", "complete"])
def test_answers_are_saved_by_either_button_and_kept_with_their_round(project, engineer, button):
    job, browser = make_job(project, questions=["Who has access?"]), browser_as(engineer)
    press(browser, job, button, **{f"answer_{asked(job)[0].pk}": "Two <b>people</b>"})
    assert sheet(job)[0][1].text == "Two <b>people</b>"
    assert "Two &lt;b&gt;people" in browser.get(current_round(job).admin_url).text


def test_evidence_is_superseded_from_its_page(job, engineer):
    old, browser = add_evidence(job, by=engineer.user, note="Draft"), browser_as(engineer)
    assert "Supersede" in browser.get(old.admin_url).text
    browser.post(f"/admin/recurrence/evidence/{old.pk}/supersede/", {"confirmed": "1", "note": "Final"})
    assert Evidence.objects.get(supersedes=old).note == "Final"


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("mine=yes", ["Review access"]),
        ("due=upcoming", ["Review access"]),
        ("due=overdue", ["Late"]),
        ("due=set_aside", []),
    ],
)
def test_the_list_is_filtered(job, clock, project, engineer, query, names):
    make_job(project, name="Late", hours_allowed=1)
    clock("2027-01-25 09:00")
    page = browser_as(engineer).get(f"{JOBS}?{query}")
    assert [row.name for row in page.context["cl"].result_list] == names
    assert ("↻ Review access" in page.text) == (job.name in names)


def test_the_preview_shows_dates_or_what_is_wrong(clock, manager):
    browser = browser_as(manager)
    assert "2027-02-28 09:00" in browser.get(f"{JOBS}preview/", MONTHLY).text
    assert "1 or more" in browser.get(f"{JOBS}preview/", MONTHLY | {"interval": 0}).text


def test_a_job_made_by_mistake_is_deleted(job, manager):
    browser_as(manager).post(f"{JOBS}{job.pk}/delete/", {"post": "yes"})
    assert not Job.objects.exists()


def test_a_person_replaces_their_calendar_address(engineer):
    browser = browser_as(engineer)
    old = browser.get(f"{JOBS}calendar/").context["address"]
    new = browser.post(f"{JOBS}calendar/", follow=True).context["address"]
    assert (browser.get(old).status_code, browser.get(new).status_code) == (404, 200)
