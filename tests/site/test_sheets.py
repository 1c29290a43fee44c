import io
from datetime import date

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recurrence.models.jobs import Job
from support_end.models import Version
from tests.clients import api_as, browser_as
from tests.factories import ProjectFactory
from tests.recurrence.builders import MONTHLY, make_job, taipei

VERSIONS = "System,Version,End of support\n閘道器,2.10,2027-06-30\n"
JOBS = "專案,名稱,負責人,週期,開始時間\nRouter,每月檢視,engineer@example.com,每月,2027/1/31 上午 09:00\n"


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (
        ["Our versions"],
        [],
        ["system", "version", "support_end"],
        ["閘道器", 2.1, date(2027, 6, 30)],
    ):
        sheet.append(row)
    sheet["B4"].number_format = "0.00"
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def send(member, kind, data, **more):
    file = SimpleUploadedFile("table.csv", data.encode() if isinstance(data, str) else data)
    return api_as(member).post(f"/api/v1/imports/{kind}/", {"file": file, **more}, format="multipart")


def refusal(reply):
    assert reply.status_code == 400
    return " ".join(error["detail"] for error in reply.json()["errors"])


@pytest.mark.parametrize(
    "data",
    [
        VERSIONS.encode("utf-8-sig"),
        VERSIONS.replace(",", "\t").encode("utf-16"),
        "系統,版本,最後支援日\r\n閘道器,2.10,2027年6月30日\r\n".encode("big5"),
        VERSIONS.encode("big5"),
        "Versions, 2027\n\n" + VERSIONS.replace(",", "; ").replace("2027-06-30", "30.06.2027") + ";;\n",
        workbook(),
    ],
    ids=["mark", "utf-16", "big5", "little big5", "title and semicolons", "excel"],
)
def test_a_table_means_the_same_however_it_was_saved(admin, data):
    assert send(admin, "versions", data).status_code == 200
    version = Version.objects.get()
    assert (str(version), version.support_end) == ("閘道器 2.10", date(2027, 6, 30))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSIONS + "Hub,1,01/02/2027\n", "Row 3: support_end: “01/02/2027” could mean"),
        (VERSIONS + "閘道器,2.10,2028-01-01\n", "Row 2 describes this differently"),
        (VERSIONS + "Hub,1,5,2027-06-30\n", "Row 3 has more cells"),
        (VERSIONS + ",1,2027-06-30\n", "“system” is empty"),
        (VERSIONS.replace("End of support", "Ende"), "No row has the headings"),
        (VERSIONS + "Hub,1,\n" * 2000, "up to 2000 rows"),
        (workbook()[:900], "damaged"),
    ],
    ids=range(7),
)
def test_a_mistake_is_named_and_nothing_is_imported(admin, data, cause):
    assert cause in refusal(send(admin, "versions", data))
    assert not Version.objects.exists()


def test_jobs_are_previewed_then_imported_and_a_second_import_changes_nothing(manager, engineer):
    browser, url = browser_as(manager), "/admin/import/jobs/"
    assert url in browser.get("/admin/recurrence/job/").text
    preview = browser.post(url, {"preview": 1, "file": SimpleUploadedFile("jobs.csv", JOBS.encode("big5"))})
    assert ("每月檢視" in preview.text, Job.objects.exists()) == (True, False)
    browser.post(url, {"rows": preview.context["rows"]})
    job = Job.objects.get()
    assert (job.unit, job.next_due_at, job.assignees.get().user) == (
        "monthly",
        taipei("2027-01-31 09:00"),
        engineer.user,
    )
    assert [row["effect"] for row in send(manager, "jobs", JOBS).json()["rows"]] == ["none"]


@pytest.mark.parametrize(
    ("typed", "hours"), [("48.0", 48), ("1,200", 1200), ("1 200,00", 1200), ("４８", 48)]
)
def test_a_whole_number_may_be_spelled_as_spreadsheets_do(manager, typed, hours):
    send(manager, "jobs", f'project,name,hours_allowed\nrouter,Review,"{typed}"')
    assert Job.objects.get().hours_allowed == hours


def test_an_import_needs_the_same_rights_as_the_form(manager, engineer):
    hidden, joined = ProjectFactory(), ProjectFactory()
    joined.participants.create(user=manager.user)
    assert "There is no project" in refusal(send(manager, "jobs", f"project,name\n{hidden.key},Job"))
    assert "managers" in refusal(send(manager, "jobs", f"project,name\n{joined.key},Job"))
    assert send(engineer, "jobs", JOBS).status_code == send(manager, "versions", VERSIONS).status_code == 403


def test_an_export_has_no_formula_and_imports_unchanged(project, manager):
    jobs = [make_job(project, manager, name="=SUM(1)", recurrence=MONTHLY), make_job(project, name="檢視")]
    chosen = {"action": "export_selected", "_selected_action": [job.pk for job in jobs]}
    exported = browser_as(manager).post("/admin/recurrence/job/", chosen).content
    assert ",'=SUM(1)," in exported.decode("utf-8-sig")
    assert [row["effect"] for row in send(manager, "jobs", exported).json()["rows"]] == ["none", "none"]


def test_records_export_only_what_the_viewer_sees(project, engineer):
    own, _ = make_job(project), make_job(ProjectFactory())
    everything = {"action": "export_selected", "_selected_action": [0], "select_across": 1}
    _heading, row = browser_as(engineer).post("/admin/recurrence/round/", everything).text.splitlines()
    assert str(own.uid) in row
