from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from alerts.cases.keeping import change_case
from alerts.models.cases import Case
from alerts.models.ledger import Attempt, Notification
from compliance_site.models.proof import Chain, Seal
from compliance_site.proof import sealing
from compliance_site.proof.records import SOURCES
from core.projects.history import Change, record_change
from core.tenancy.identity import in_tenant
from recurrence.evidence import add_evidence, remove_evidence
from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.questionnaires import set_questions
from recurrence.rounds import complete
from scans.models.runs import Run
from tests.alerts.scanning import ship
from tests.factories import ProjectFactory
from tests.proof.packs import head_of, pack_of, problems, records, sweep
from tests.recurrence.builders import make_job
from tests.scans.builders import sbom, upload


def changes(project, count):
    for number in range(count):
        record_change(project, project=project, field="recipients", before=None, after=number, by=None)


def test_every_kind_of_record_is_sealed_once(history):
    sweep()
    count = Seal.objects.count()
    sweep()
    assert set(Seal.objects.values_list("kind", flat=True)) == set(Seal.Kind.values)
    assert Seal.objects.count() == Chain.objects.get().length == count


def test_unfinished_records_wait(history, project, target, engineer):
    sweep()
    before = Seal.objects.count()
    job = make_job(project)
    note = add_evidence(job, by=engineer.user, note="Done")
    upload(target, sbom("pkg:pypi/high@2.0"))
    Attempt.objects.create(notification=Notification.objects.first())
    sweep()
    assert Seal.objects.count() == before
    complete(job, by=engineer.user)
    sweep()
    assert Seal.objects.count() == before + 2
    with pytest.raises(ValidationError, match="Sealed"):
        remove_evidence(note)


def test_an_idle_sweep_only_reads_once_per_kind(history, django_assert_num_queries):
    sweep()
    with django_assert_num_queries(len(SOURCES)):
        sweep()


def test_each_project_of_each_tenant_has_its_own_chain(project, outsider):
    changes(project, 2)
    with in_tenant(outsider.tenant_id):
        changes(other := ProjectFactory(), 3)
        sweep()
        assert [(chain.project, chain.length) for chain in Chain.objects.all()] == [(other, 3)]
    assert Chain.objects.get().length == 2


def test_a_sweep_that_runs_out_of_time_leaves_the_rest_to_the_next(project, monkeypatch):
    monkeypatch.setattr(sealing, "CHUNK", 2)
    monkeypatch.setattr(sealing, "BUDGET_SECONDS", -1)
    changes(project, 5)
    sweep()
    assert Seal.objects.count() == 2
    assert len(records(pack_of(project))) == 5


def test_a_record_that_cannot_be_sealed_holds_up_no_other(history, project, target, caplog):
    ship(target, "critical")
    bad = Run.objects.first()
    source = next(each for each in SOURCES if each.kind == "run")
    failing = source._replace(content=lambda row: 1 / 0 if row == bad else source.content(row))
    sealing.seal_rows(failing, list(Run.objects.values_list("pk", flat=True)))
    assert list(Run.objects.filter(sealed=False)) == [bad]
    assert str(bad.uid) in caplog.text
    assert problems(pack_of(project)) == []


@pytest.mark.django_db(transaction=True)
def test_sweeps_at_once_build_one_chain(project, monkeypatch):
    monkeypatch.setattr(sealing, "CHUNK", 7)
    projects = [project, ProjectFactory()]
    for each in projects * 4:
        changes(each, 10)
    start = Barrier(4)

    def at_once(_):
        start.wait()
        try:
            sweep()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(at_once, range(4)))
    assert not Change.objects.filter(sealed=False).exists()
    assert [(len(records(pack)), problems(pack)) for pack in map(pack_of, projects)] == [(40, [])] * 2


def test_honest_later_use_breaks_nothing(pack, history, project, target, engineer):
    user = engineer.user
    for row in (project, target, user, project.tenant):
        type(row).objects.filter(pk=row.pk).update(name="Renamed")
    Job.objects.update(name="Renamed", key="renamed")
    project.tenant.time_zone = "Europe/Berlin"
    project.tenant.save()
    set_questions(history, ["Something else?"])
    add_evidence(history, by=user, note="Corrected", supersedes=Evidence.objects.get())
    change_case(Case.objects.get(), by=user, title="Renamed", aware_at=timezone.now() - timedelta(days=1))
    ship(target, "high@2.0")
    Run.objects.update(inventory=None, previous=None)
    assert problems(pack_of(project, language="zh-hant"), head_of(pack)) == []


def test_records_survive_dumpdata_and_loaddata(pack, project):
    for model in (*(source.rows.model for source in SOURCES), Notification, Seal):
        for row in serializers.deserialize("json", serializers.serialize("json", model.objects.all())):
            row.save()
    assert Change.objects.first().at.microsecond % 1000 == 0
    assert problems(pack_of(project), head_of(pack)) == []


def test_the_sealed_fields_stay_as_existing_chains_have_them(pack):
    """If this fails, every chain that holds the kind fails too. Add a new kind instead."""
    fields = {
        record["kind"]: " ".join(sorted(record.keys() - {"kind", "uid", "at", "files"}))
        for record in records(pack)
    }
    assert fields == {
        "acknowledgement": "alert by name notification via",
        "attempt": "alert notification outcome reply started_at",
        "case_event": "by case changes event standing",
        "change": "after before by field subject_kind subject_name subject_uid",
        "evidence": "added_by created_at file_name job note round size supersedes url",
        "round": "answers completed_by deadline due_at job number skipped started_at status",
        "run": "advisories_at checked commit created_at critical_count failure high_count low_count"
        " medium_count mode none_count overtaken partial problems pull_request_url requested_by source_name"
        " source_sha256 started_at status target threshold tool trigger unchecked unknown_count",
        "triage": "by document expires_at exploited ids package reason target verdict version",
    }
