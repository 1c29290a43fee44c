from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError

from core.models import Audit, Project, User
from recurrence.models.jobs import Job
from support_end.models import Version
from tests.recurrence.builders import tick
from tests.site.conftest import PLAN

NOTHING = ["Changes made: 0"]


def test_a_file_creates_what_it_describes_and_a_second_time_changes_nothing(apply):
    assert "create job scan" in apply()
    version = Version.objects.get()
    assert (version.version, version.support_end, version.targets.get().key) == (
        "2.10",
        date(2027, 6, 30),
        "image",
    )
    assert Job.objects.get(key="scan").next_due_at == datetime(2020, 1, 31, 8, tzinfo=UTC)
    assert Job.objects.get(key="sign-off").status == "queued"
    assert apply() == NOTHING


def test_an_unchanged_anchor_never_rewinds_the_job(apply):
    apply()
    tick(job := Job.objects.get(key="scan"))
    assert (
        apply(PLAN.replace("audit: yearly", "audit: yearly\n        name: Renamed"))[0]
        == "update job scan: name"
    )
    assert Job.objects.get(key="scan").next_due_at == job.next_due_at > datetime(2021, 1, 1, tzinfo=UTC)


def test_what_a_file_leaves_out_stays(apply):
    apply()
    assert apply("projects: [{key: sensor, jobs: [{key: scan}]}]") == NOTHING
    assert apply() == NOTHING


def test_a_dry_run_shows_the_changes_and_makes_none(apply):
    assert "create project sensor" in apply(PLAN, "--dry-run")
    assert not Project.objects.exists()


def test_reopening_an_audit_resumes_its_jobs(apply):
    apply(PLAN.replace("status: open", "status: closed"))
    tick(job := Job.objects.get(key="scan"))
    assert job.next_due_at is None
    apply("projects: [{key: sensor, audits: [{key: yearly, status: Open}]}]")
    assert (Audit.objects.get().status, bool(Job.objects.get(key="scan").next_due_at)) == ("open", True)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAN.replace("\n", "\r\n"), "utf-8-sig"),
        (PLAN, "utf-16"),
        (
            PLAN.replace("2027-06-30", "2027/6/30")
            .replace("monthly", "Monthly")
            .replace("CRA_2024", "cra 2024"),
            "utf-8",
        ),
    ],
)
def test_a_file_saved_or_typed_another_way_means_the_same(apply, text, encoding):
    apply()
    assert apply(text, encoding=encoding) == NOTHING


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("unit: monthly", "unit: fortnightly", r"job scan: recurrence.unit: .*GRC_400141"),
        ("auto_execute: yes", "auto_execute: maybe", "job scan: recurrence.auto_execute: “maybe”"),
        ("audit: yearly", "audit: other", "job scan: audit: There is no audit “other”"),
        ("assignees:", "assignee:", r"unknown field `assignee` - at `projects\[0\].jobs\[1\]`"),
        ("2027-06-30", "01/02/2027", "support_end: “01/02/2027” could mean"),
        ("role: admin", "role: boss", "role: “boss” is not one of admin, auditor, member"),
        ("Europe/Berlin", "Berlin", "time_zone: “Berlin” is not a time zone"),
        ('"0 2 * * *"', '"0 0 31 2 *"', "schedule nightly: cron:"),
        ("key: sign-off", "key: scan", "jobs: scan is described twice"),
        ("schedules:", "users:", "line 26: users is given twice"),
        ("audit: yearly", "upstream: sign-off", "these jobs wait for each other"),
        ("[hub]", "[hub", "line 12"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(apply, right, wrong, message):
    with pytest.raises(CommandError, match=f"plan.yaml: .*{message}"):
        apply(PLAN.replace(right, wrong))
    assert not User.objects.exists()


def test_aliases_that_would_expand_without_end_are_refused(apply):
    levels = [f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 10)}]" for level in range(1, 10)]
    with pytest.raises(CommandError, match="holds over"):
        apply("\n".join(["a0: &a0 [x]", *levels]))
