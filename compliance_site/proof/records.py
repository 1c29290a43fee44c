"""What is sealed of each kind of record.

Only what never changes afterwards: no name that can be edited, no translated text, no database id. A pack
makes each record again from its row, so any change here fails every chain that holds that kind.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from alerts.models.alerts import Acknowledgement, Alert
from alerts.models.cases import CaseEvent
from alerts.models.ledger import Attempt
from compliance_site.models.proof import Seal
from compliance_site.proof.files import File, evidence_files, mail_file, source_files
from compliance_site.proof.format import line
from core.projects.history import Change
from core.tenancy.owned import Public
from recurrence.models.evidence import Evidence
from recurrence.models.rounds import Round
from scans.models.runs import Run
from scans.models.triage import Triage


class Content(NamedTuple):
    at: datetime | None
    fields: dict[str, Any]
    files: list[File]


def pick(row: object, names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names.split()}


def alert(row: Alert | None) -> dict[str, Any] | None:
    return {"run": row.run.uid, "found_at": row.raised_at, "exploited": row.exploited} if row else None


def attempt(row: Attempt) -> Content:
    message = row.notification
    about = pick(message, "uid kind stage recipient_email recipient_label subject message_id created_at")
    fields = pick(row, "started_at outcome reply") | {"notification": about, "alert": alert(message.alert)}
    return Content(row.finished_at, fields, [mail_file(message)])


def acknowledgement(row: Acknowledgement) -> Content:
    links = {"notification": row.notification.uid, "alert": alert(row.alert)}
    return Content(row.at, pick(row, "by name via") | links, [])


def finished_round(row: Round) -> Content:
    answers = [
        pick(answer, "text carried_over answered_by answered_at") | {"question": answer.question.text}
        for answer in row.answers.all()
    ]
    fields = pick(row, "number status due_at started_at skipped deadline completed_by")
    answers.sort(key=lambda answer: answer["question"])
    return Content(row.finished_at, fields | {"job": row.job.uid, "answers": answers}, [])


def evidence(row: Evidence) -> Content:
    fields = pick(row, "file_name size url note added_by created_at") | {
        "job": row.round.job.uid,
        "round": row.round.uid,
        "supersedes": row.supersedes and row.supersedes.uid,
    }
    # No earlier than its round, so that a period which holds the round holds its evidence.
    return Content(max(row.created_at, row.round.finished_at or row.created_at), fields, evidence_files(row))


def run(row: Run) -> Content:
    fields = pick(
        row,
        "status trigger tool mode threshold source_name commit created_at started_at advisories_at checked"
        " unchecked partial overtaken failure problems pull_request_url critical_count high_count"
        " medium_count low_count none_count unknown_count",
    ) | {
        "target": row.target.uid,
        "requested_by": row.requested_by and row.requested_by.uid,
        "source_sha256": row.upload and row.upload.sha256,
    }
    return Content(row.finished_at, fields, source_files(row.upload))


def triage(row: Triage) -> Content:
    fields = pick(row, "ids package version verdict reason expires_at exploited by document")
    return Content(row.at, fields | {"target": row.target.uid}, [])


def case_event(row: CaseEvent) -> Content:
    return Content(row.at, pick(row, "changes standing by") | {"case": row.case.uid, "event": row.kind}, [])


def change(row: Change) -> Content:
    return Content(row.at, pick(row, "subject_kind subject_uid subject_name field before after by"), [])


class Source(NamedTuple):
    kind: Seal.Kind
    rows: QuerySet[Any]  # with all that `content` reads
    content: Callable[[Any], Content]
    finished: Q = Q()

    def line(self, row: Public, content: Content) -> bytes:
        files = {file.path: file.sha256 for file in content.files}
        return line(content.fields | {"kind": self.kind, "uid": row.uid, "at": content.at, "files": files})


FINISHED = Q(finished_at__isnull=False)
SOURCES = [
    Source(Seal.Kind.CHANGE, Change.objects.all(), change),
    Source(Seal.Kind.RUN, Run.objects.select_related("target", "upload", "requested_by"), run, FINISHED),
    Source(
        Seal.Kind.ATTEMPT,
        Attempt.objects.select_related("notification").prefetch_related("notification__alert__run"),
        attempt,
        FINISHED,
    ),
    Source(
        Seal.Kind.ACKNOWLEDGEMENT,
        Acknowledgement.objects.select_related("notification", "alert__run"),
        acknowledgement,
    ),
    Source(Seal.Kind.TRIAGE, Triage.objects.select_related("target"), triage),
    Source(Seal.Kind.CASE_EVENT, CaseEvent.objects.select_related("case"), case_event),
    Source(
        Seal.Kind.ROUND,
        Round.objects.select_related("job").prefetch_related("answers__question"),
        finished_round,
        FINISHED,
    ),
    Source(
        Seal.Kind.EVIDENCE,
        Evidence.objects.select_related("round__job", "supersedes"),
        evidence,
        Q(round__finished_at__isnull=False),
    ),
]
