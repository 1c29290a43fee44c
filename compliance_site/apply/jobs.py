"""Applies a project's jobs."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.core.exceptions import ValidationError

from compliance_site.apply.editing import Journal, assign, at, find, flag, named
from compliance_site.apply.shapes import JobShape, RecurrenceShape
from core.models import Project, User
from core.projects.dates import read_moment
from recurrence.jobs import save_job
from recurrence.models.jobs import Job
from recurrence.repeating import recurrence_of


def apply_jobs(journal: Journal, project: Project, shapes: list[JobShape]) -> None:
    by_key = {shape.key: shape for shape in shapes}
    upstream = {key: [shape.upstream] if shape.upstream in by_key else [] for key, shape in by_key.items()}
    try:
        order = list(TopologicalSorter(upstream).static_order())
    except CycleError as cycle:
        raise ValidationError(f"these jobs wait for each other: {', '.join(cycle.args[1][1:])}") from None
    for key in order:
        apply_job(journal, project, by_key[str(key)])


def described(job: Job) -> dict[str, Any]:
    questions = job.questions.exclude(position=None).values_list("text", flat=True)
    return {"recurrence": recurrence_of(job), "questions": list(questions)}


def apply_job(journal: Journal, project: Project, shape: JobShape) -> Job:
    with at(label := f"job {shape.key}"):
        job = named(Job, shape, project=project)
    with journal.edit(label, job, described):
        assign(job, shape.given("name", "kind", "description", "hours_allowed", "completes_itself"))
        choices: dict[str, Any] = {
            "audit": project.audits,
            "target": project.targets,
            "upstream": project.jobs,
        }
        for name, key in shape.given(*choices).items():
            with at(name):
                setattr(job, name, find(choices[name], key) if key else None)
        rest = shape.given("questions", "recurrence")
        if isinstance(shape.assignees, list):
            with at("assignees"):
                rest["assignees"] = [
                    find(User.objects, email.lower(), by="email") for email in shape.assignees
                ]
        if isinstance(shape.recurrence, RecurrenceShape):
            rest["recurrence"] = recurrence_from(shape.recurrence)
        save_job(job, by=journal.by, **rest)
    return job


def recurrence_from(shape: RecurrenceShape) -> dict[str, Any]:
    values = shape.given(*shape.__struct_fields__)
    for name, read in (("starts_at", read_moment), ("auto_execute", flag), ("unit", str.lower)):
        if values.get(name):
            with at(f"recurrence.{name}"):
                values[name] = read(values[name])
    return values
