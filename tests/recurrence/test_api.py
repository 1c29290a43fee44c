import hashlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recurrence.models.evidence import Evidence
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job
from tests.clients import api_as, errors
from tests.factories import MembershipFactory, TargetFactory
from tests.recurrence.builders import MONTHLY, make_job, taipei, tick
from tests.scans.builders import sbom, upload

ROLE = {"party_role": "vulnerability-contact"}


def url(job, tail=""):
    return f"/api/v1/jobs/{job.uid}/{tail}"


@pytest.fixture
def scan_job(clock, project, engineer):
    return make_job(project, engineer, target=TargetFactory(project=project))


def test_a_manager_creates_a_job_that_reads_back_as_round_one(clock, project, manager, engineer):
    sent = {"project": project.uid, "name": "Review", "assignees": ["Engineer@example.com"]}
    made = api_as(manager).post("/api/v1/jobs/", sent | {"recurrence": MONTHLY}).json()
    assert (made["round"], made["status"], made["assignees"]) == (1, "processing", ["engineer@example.com"])
    assert made["recurrence"] == {
        "unit": "monthly",
        "interval": 1,
        "starts_at": "2027-01-31T09:00:00+08:00",
        "time_zone": "Asia/Taipei",
        "auto_execute": False,
        "alert_recipients": [],
    }
    assert made["next_dates"][:2] == ["2027-01-31T09:00:00+08:00", "2027-02-28T09:00:00+08:00"]


def test_a_patch_changes_part_of_the_recurrence_or_switches_it_off(scan_job, manager):
    def patch(recurrence):
        return api_as(manager).patch(url(scan_job), {"recurrence": recurrence}).json()

    patch(MONTHLY)
    changed = patch(
        {"auto_execute": True, "alert_recipients": [ROLE, {"participant": "manager@example.com"}]}
    )
    assert (
        changed["summary"]
        == "↻ Monthly · round 1 · next 2027-01-31 09:00 · auto-execute · 2 extra recipients"
    )
    assert changed["nothing_to_scan"]
    off = patch(None)
    assert (off["recurrence"], off["next_due_at"], off["summary"]) == (None, None, "does not repeat")
    assert len(off["alert_recipients"]) == 2


def test_putting_back_what_was_read_changes_nothing(job, clock, manager):
    clock("2027-02-01 09:00")
    tick()
    read = api_as(manager).get(url(job)).json()
    assert api_as(manager).put(url(job), read).json() == read


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"unit": "fortnightly"}, "GRC_400141"),
        ({"unit": "hourly"}, "GRC_400141"),
        ({"interval": 0}, "GRC_400142"),
        ({"starts_at": None}, "GRC_400143"),
        ({"auto_execute": True}, "GRC_400144"),
        ({"alert_recipients": [ROLE]}, "GRC_400144"),
        ({"interval": 10**30}, "max_value"),
        ({"starts_at": "9999-12-31 23:00"}, "out_of_range"),
        ({"starts_at": "2027-02-30 09:00"}, "invalid"),
        ({"time_zone": "../etc"}, "invalid"),
    ],
)
def test_a_wrong_recurrence_is_refused_with_its_code_and_changes_nothing(job, manager, change, code):
    Frequency.objects.filter(code="hourly").update(enabled=False)
    reply = api_as(manager).patch(url(job), {"name": "Renamed", "recurrence": change})
    assert (reply.status_code, errors(reply)) == (400, {f"recurrence.{next(iter(change))}": code})
    assert Job.objects.values_list("name", "next_due_at").get() == (job.name, taipei("2027-01-31 09:00"))


@pytest.mark.parametrize("entry", [{"participant": "stranger@example.com"}, {"party_role": "nobody"}])
def test_an_unknown_recipient_is_refused(scan_job, manager, entry):
    reply = api_as(manager).patch(url(scan_job), {"recurrence": MONTHLY | {"alert_recipients": [entry]}})
    assert (list(errors(reply).values()), Job.objects.get().repeats) == (["GRC_400145"], False)


def test_members_do_jobs_and_only_managers_plan_them(job, engineer, auditor, outsider):
    def statuses(member):
        api = api_as(member)
        replies = api.get(url(job)), api.post(url(job, "complete/")), api.patch(url(job), {"name": "Mine"})
        return [reply.status_code for reply in replies]

    assert statuses(auditor) == [200, 403, 403]
    assert statuses(outsider) == statuses(MembershipFactory()) == [404, 404, 404]
    assert statuses(engineer) == [200, 200, 403]
    (done,) = api_as(engineer).get("/api/v1/rounds/", {"job": job.uid}).json()["results"]
    assert (done["status"], done["completed_by"]) == ("completed", "engineer@example.com")


def test_completing_a_round_that_has_passed_is_refused(job, clock, engineer):
    clock("2027-01-31 09:00")
    tick()
    assert errors(api_as(engineer).post(url(job, "complete/"), {"round": 1})) == {
        "non_field_errors": "stale_round"
    }


def test_a_file_is_kept_byte_for_byte_and_served_only_as_an_attachment(job, engineer, outsider):
    api, content = api_as(engineer), b"<script>alert(1)</script>"
    sent = {"file": SimpleUploadedFile("報告.html", content)}
    kept = api.post(url(job, "evidence/"), sent, format="multipart").json()
    assert (kept["file_name"], kept["sha256"]) == ("報告.html", hashlib.sha256(content).hexdigest())
    reply = api.get(address := f"/api/v1/evidence/{kept['uid']}/file/")
    assert (reply.getvalue(), reply["Content-Disposition"][:10]) == (content, "attachment")
    assert api_as(outsider).get(address).status_code == 404


@pytest.mark.parametrize("sent", [{}, {"url": "javascript:alert(1)"}, {"note": " "}])
def test_empty_evidence_and_links_that_are_not_web_addresses_are_refused(job, engineer, sent):
    assert api_as(engineer).post(url(job, "evidence/"), sent).status_code == 400


def test_sealed_evidence_can_be_superseded_once_and_not_removed(job, engineer):
    api = api_as(engineer)
    old = api.post(url(job, "evidence/"), {"note": "Draft"}).json()["uid"]
    Evidence.objects.update(sealed=True)
    assert api.delete(f"/api/v1/evidence/{old}/").status_code == 400
    new = api.post(url(job, "evidence/"), {"url": "https://wiki.example/final", "supersedes": old}).json()[
        "uid"
    ]
    assert api.post(url(job, "evidence/"), {"note": "Again", "supersedes": old}).status_code == 400
    assert [row["superseded_by"] for row in api.get(url(job, "evidence/")).json()["results"]] == [None, new]
    assert api.delete(f"/api/v1/evidence/{new}/").status_code == 204


def test_a_questionnaire_is_answered_without_being_completed(project, engineer):
    job, api = make_job(project, questions=["Who has access?", "Any incidents?"]), api_as(engineer)
    question = api.get(url(job, "answers/")).json()["answers"][1]["question"]
    reply = api.post(url(job, "answers/"), {"answers": [{"question": question, "text": "None"}]})
    assert [line["text"] for line in reply.json()["answers"]] == [None, "None"]
    assert Job.objects.get().status == "processing"


def test_the_timeline_has_rounds_runs_and_evidence_newest_first(scan_job, clock, manager):
    api = api_as(manager)
    api.patch(url(scan_job), {"recurrence": MONTHLY | {"auto_execute": True}})
    upload(scan_job.target, sbom("pkg:npm/a@1.0.0"))
    api.post(url(scan_job, "evidence/"), {"note": "Checked"})
    api.post(url(scan_job, "complete/"))
    clock("2027-01-31 09:00")
    tick()
    events = api.get(url(scan_job, "timeline/")).json()["results"]
    assert [(event["round"], event["kind"]) for event in events] == [
        *((2, "run"), (2, "round_started")),
        *((1, "round_completed"), (1, "evidence"), (1, "run"), (1, "round_started")),
    ]
    assert api.get(url(scan_job, "timeline/?offset=2&limit=2")).json()["results"] == events[2:4]
    runs = api.get(url(scan_job, "runs/")).json()["results"]
    assert [(run["round"], run["automatic"]) for run in runs] == [(2, True), (1, False)]


def test_jobs_are_filtered_by_assignee_and_by_when_they_are_due(job, project, engineer):
    make_job(project, name="Someday")
    for query in ("mine=true", "due=upcoming"):
        found = api_as(engineer).get(f"/api/v1/jobs/?{query}").json()["results"]
        assert [row["name"] for row in found] == [job.name]


def test_only_frequencies_on_offer_are_listed_in_their_order(engineer):
    Frequency.objects.filter(order__lt=6).update(enabled=False)
    listed = api_as(engineer).get("/api/v1/frequencies/").json()["results"]
    assert [row["code"] for row in listed] == ["semi_annually", "annually"]


@pytest.mark.parametrize("route", ["jobs", "rounds"])
def test_a_list_makes_a_fixed_number_of_queries(clock, project, engineer, route):
    api, counts = api_as(engineer), []
    for _ in range(2):
        recurrence = MONTHLY | {"alert_recipients": [ROLE, {"participant": "engineer@example.com"}]}
        first = make_job(project, engineer, target=TargetFactory(project=project), recurrence=recurrence)
        make_job(project, engineer, upstream=first, questions=["Why?"])
        with CaptureQueriesContext(connection) as queries:
            api.get(f"/api/v1/{route}/")
        counts.append(len(queries))
    assert counts[0] == counts[1]
