import email
import email.policy
import re
from datetime import date, timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from core.models import Participant
from core.tenancy.identity import system
from recurrence.evidence import add_evidence
from recurrence.rounds import complete
from support_end.models import System, Version
from support_end.stages import announce_stages
from tests.alerts.scanning import packages
from tests.factories import ProjectFactory
from tests.proof.packs import deliver, head_of, pack_of, problems, records, rows
from tests.recurrence.builders import make_job, tick
from tests.scans.builders import archive, scan


def only(pack, folder):
    [content] = (pack[path] for path in pack if path.startswith(folder))
    return content


def test_a_pack_holds_the_mail_the_evidence_and_the_sbom(pack, smtp):
    mail = email.message_from_bytes(only(pack, "mails/"), policy=email.policy.default)
    assert (mail["Subject"], mail["Message-ID"]) == (
        smtp.messages[0]["Subject"],
        smtp.messages[0]["Message-ID"],
    )
    assert "CVE-2026-0001" in mail.get_body(["plain"]).get_content()
    assert b"/acknowledge/" not in only(pack, "mails/")
    assert (only(pack, "evidence/"), only(pack, "sources/")) == (b"minutes", packages("high"))


def test_the_report_links_every_file_marks_drills_and_keeps_text_as_text(pack):
    report = pack["report.html"].decode()
    assert set(re.findall('href="(.*?)"', report)) == {path for path in pack if "/" in path}
    assert "[DRILL] Practice" in report
    assert "兩位工程師 &lt;b&gt;" in report


def test_the_report_judges_each_round(project, engineer, time_machine):
    time_machine.move_to("2027-03-01T00:00Z")
    daily = {"unit": "daily", "starts_at": "2027-03-02 08:00"}
    job = make_job(project, engineer, recurrence=daily, hours_allowed=4, name="Backup")
    for day, hours in ((2, 1), (3, 5), (4, None), (5, None)):
        time_machine.move_to(f"2027-03-0{day}T00:01Z")
        tick(job)
        time_machine.shift(timedelta(hours=hours or 6))
        if hours:
            complete(job, by=engineer.user)
    found = rows(pack_of(project))
    verdicts = [
        re.search("[A-Z][a-z]+( [a-z]{4} )?", row[6:])[0].strip() for row in found if row.startswith("Backup")
    ]
    assert verdicts == ["Rolled over", "On time", "Late", "Missed", "Overdue"]
    assert "Recurring work Rounds: 1 on time, 1 late, 1 missed, 1 in progress." in found


def test_a_period_holds_only_its_records_and_verifies_against_the_whole_chain(
    pack, history, project, engineer, time_machine
):
    for moment in ("2027-03-09T15:59Z", "2027-03-09T16:00Z", "2027-03-10T15:59Z", "2027-03-10T16:00Z"):
        time_machine.move_to(moment, tick=False)
        add_evidence(history, by=engineer.user, note=moment)
    with timezone.override("Asia/Taipei"):
        part = pack_of(project, date(2027, 3, 10), date(2027, 3, 10))
    assert [record["note"] for record in records(part)] == ["2027-03-09T16:00Z", "2027-03-10T15:59Z"]
    assert problems(part, head_of(pack)) == []
    assert head_of(part) == head_of(pack_of(project))
    assert not any("/" in path for path in part)


def test_a_project_with_no_history_has_a_pack(project):
    pack = pack_of(project)
    assert (records(pack), problems(pack, head_of(pack))) == ([], [])


def test_evidence_of_an_open_round_comes_along_marked_as_not_sealed(project, engineer):
    add_evidence(make_job(project), by=engineer.user, file=ContentFile(b"draft", name="plan.txt"))
    pack = pack_of(project)
    assert (only(pack, "evidence/"), problems(pack)) == (b"draft", [])
    assert b"not sealed yet" in pack["report.html"]


def test_source_code_stays_out_and_its_hash_goes_in(project, target):
    run = scan(target, archive({"requirements.txt": "high==1.0", "secret.py": ""}), "firmware.zip")
    pack = pack_of(project)
    assert [record["source_sha256"] for record in records(pack) if record["kind"] == "run"] == [
        run.upload.sha256
    ]
    assert not any(path.startswith("sources/") for path in pack)


def test_a_support_reminder_filed_under_another_project_shows_without_naming_it(project, manager, smtp):
    second = ProjectFactory(name="Camera")
    Participant.objects.create(project=second, user=manager.user, role="manager")
    gateway = System.objects.create(name="Gateway")
    gateway.projects.set([project, second])
    Version.objects.create(system=gateway, version="2.1", support_end=timezone.localdate() + timedelta(20))
    with system("tick"):
        announce_stages()
    deliver()
    pack = pack_of(second)
    assert any("Gateway 2.1: support ends" in row and "manager@example.com" in row for row in rows(pack))
    assert b"Gateway 2.1" in only(pack, "mails/")
    assert not re.search(f"(?i)router|{project.uid}".encode(), b"".join(pack.values()))
    assert problems(pack) == []
