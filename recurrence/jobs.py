"""Planning a job. The admin, the API, `apply` and imports all save it here."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.models import Participant, User
from core.projects.history import record_change
from recurrence.links import check_links
from recurrence.locking import locked
from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round
from recurrence.questionnaires import set_questions
from recurrence.repeating import only_for_scans, recurrence_of, set_recurrence
from recurrence.rounds import set_clock, start, start_downstream
from recurrence.runs import link_runs
from recurrence.stopping import resume_if_open
from scans.models.targets import Target
from scans.recipients import Entry, set_recipients

Keep = Enum("Keep", "KEEP")
KEEP = Keep.KEEP
PLANNED = [field.name for field in Job._meta.fields if field.editable and not field.primary_key]


@transaction.atomic
def save_job(
    job: Job,
    *,
    by: User | None,
    assignees: Iterable[User] | None = None,
    recurrence: Mapping[str, Any] | Keep | None = KEEP,
    questions: Iterable[str] | None = None,
    recipients: Iterable[Entry] | None = None,
) -> Job:
    """Save the job's editable fields. Whatever is left out, here or in `recurrence`, stays as it is."""
    if job.target_id:
        job.kind = Job.Kind.SCAN
    elif questions and job.kind == Job.Kind.GENERAL:
        job.kind = Job.Kind.QUESTIONNAIRE
    job.clean_fields(exclude=[field.name for field in job._meta.fields if not field.editable])
    job.clean()
    check_links(job)
    if job.pk is None:
        create(job)
    with locked(job) as row:
        plan(row, job, recurrence, by)
        if assignees is not None:
            assign(row, assignees, by)
        if questions is not None:
            set_questions(row, questions)
        if isinstance(recurrence, Mapping) and "alert_recipients" in recurrence:
            recipients = recurrence["alert_recipients"] or []
        if recipients is not None and row.target:
            set_recipients(row.target, recipients, by=by)
        elif recipients:
            raise ValidationError({"alert_recipients": only_for_scans()})
    return job


def create(job: Job) -> None:
    job.status = Job.Status.QUEUED if waits(job) else Job.Status.PROCESSING
    job.save()
    Round.objects.create(job=job, number=1, due_at=job.created_at, started_at=job.created_at)
    label_target(job, job.name)
    if job.hours_allowed:
        set_clock(job)


def waits(job: Job) -> bool:
    """Holds the upstream job, so that it cannot be completed unnoticed in the meantime."""
    if job.upstream_id is None:
        return False
    upstream = Job.objects.select_for_update(no_key=True).get(pk=job.upstream_id)
    return upstream.status != Job.Status.COMPLETED


def plan(row: Job, wanted: Job, recurrence: Mapping[str, Any] | Keep | None, by: User | None) -> None:
    before, recurrence_before = columns(row), recurrence_of(row)
    if wanted.project_id != row.project_id:
        raise ValidationError({"project": _("This cannot move to another project.")})
    if row.target_id and row.target_id != wanted.target_id:
        release_target(row)
    for name in PLANNED:
        setattr(row, name, getattr(wanted, name))
    row.auto_execute &= row.kind == Job.Kind.SCAN
    if recurrence is not KEEP:
        set_recurrence(row, recurrence)
    resume_if_open(row)
    changed = {name for name, value in columns(row).items() if value != before[name]}
    row.save(update_fields=changed if row.key else None)
    record_change(
        row,
        project=row.project,
        field="recurrence",
        before=recurrence_before,
        after=recurrence_of(row),
        by=by,
    )
    if changed & {"name", "target_id"}:
        label_target(row, row.name)
    if "upstream_id" in changed and row.status != Job.Status.COMPLETED:
        if waits(row):
            row.status = Job.Status.QUEUED
        elif row.status == Job.Status.QUEUED:
            start(row)
    if changed & {"upstream_id", "hours_allowed"}:
        set_clock(row)


def columns(job: Job) -> dict[str, Any]:
    return {field.attname: getattr(job, field.attname) for field in job._meta.fields}


def label_target(job: Job, label: str) -> None:
    if job.target_id:
        Target.objects.filter(pk=job.target_id).update(label=label)


def release_target(job: Job) -> None:
    link_runs(job)
    label_target(job, "")


def assign(job: Job, users: Iterable[User], by: User | None) -> None:
    addresses = {user.email for user in users}
    taking_part = job.project.participants.filter(user__email__in=addresses)
    participants = dict(taking_part.values_list("user__email", "pk"))
    if strangers := sorted(addresses - participants.keys()):
        cause = _("%(name)s is not a participant of this project.") % {"name": strangers[0]}
        raise ValidationError({"assignees": ValidationError(cause, "not_a_participant")})
    before = sorted(job.assignees.values_list("user__email", flat=True))
    if record_change(
        job, project=job.project, field="assignees", before=before, after=sorted(addresses), by=by
    ):
        job.assignees.set(participants.values())


@transaction.atomic
def reassign(participant: Participant, *, to: Participant | User | None, by: User | None) -> None:
    """Hand all of a participant's jobs to someone else in the project, or to nobody."""
    heirs = [to.user if isinstance(to, Participant) else to] if to else []
    for job in participant.jobs.select_related("project").prefetch_related("assignees__user"):
        staying = [other.user for other in job.assignees.all() if other != participant]
        assign(job, [*staying, *heirs], by)


def has_history(job: Job) -> bool:
    return (
        job.run_count > 0
        or job.status == Job.Status.COMPLETED
        or Evidence.objects.filter(round__job=job).exists()
    )


@transaction.atomic
def delete_job(job: Job) -> None:
    """Only a job with nothing to prove can go."""
    with locked(job) as row:
        if has_history(row):
            cause = _("This job has a history, so it is kept. Switch its recurrence off instead.")
            raise ValidationError(cause, "protected")
        start_downstream(row)
        if row.target_id:
            release_target(row)
    job.delete()
