"""Jobs as a table."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from compliance_site.apply.editing import Journal, missing
from compliance_site.apply.jobs import apply_job
from compliance_site.apply.shapes import JobShape, RecurrenceShape
from compliance_site.sheets.importing import Sheet, by_key_or_name, spellings
from compliance_site.sheets.reading import squeezed
from core.models import Membership, Project
from core.projects.access import require, visible
from core.projects.models import Unit
from core.tenancy.owned import Right, Row
from recurrence.models.jobs import Job

RECURRENCE = ("unit", "interval", "starts_at", "time_zone", "auto_execute")


@cache
def units() -> dict[str, str]:
    return {word: code for code, label in Unit.choices for word in spellings(code, label)}


def one_of(rows: QuerySet[Row], text: str) -> Row:
    if row := by_key_or_name(rows, text):
        return row
    raise missing(rows.model, text)


def plain_number(text: str) -> str:
    """From 48.0, 1,200 or full-width digits, for a column that holds only whole numbers."""
    text = unicodedata.normalize("NFKC", text)
    number = re.fullmatch(r"([1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:[.,]00?)?", text)
    return re.sub(r"\D", "", number[1]) if number else text


def put(journal: Journal, cells: dict[str, str], member: Membership) -> Job:
    values: dict[str, Any] = dict(cells)
    project = one_of(visible(Project.objects.all(), member), values.pop("project"))
    require(member, Right.PLAN, project)
    if "key" not in values:
        job = by_key_or_name(project.jobs.all(), values["name"])
        values["key"] = job.key if job else Job(name=values["name"]).free_key()
    if "audit" in values:
        values["audit"] = one_of(project.audits.all(), values["audit"]).key
    if "target" in values:
        values["target"] = one_of(project.targets.all(), values["target"]).key
    for name in values.keys() & {"hours_allowed", "interval"}:
        values[name] = plain_number(values[name])
    if "assignees" in values:
        values["assignees"] = re.findall(r"[^\s,;，；、]+", values["assignees"])
    if recurrence := {name: values.pop(name) for name in RECURRENCE if name in values}:
        values["recurrence"] = recurrence_shape(recurrence)
    return apply_job(journal, project, JobShape(**values))


def recurrence_shape(cells: dict[str, str]) -> RecurrenceShape:
    if "unit" in cells:
        cells["unit"] = units().get(squeezed(cells["unit"]), cells["unit"])
    try:
        return msgspec.convert(cells, RecurrenceShape, strict=False)
    except msgspec.ValidationError:
        raise ValidationError(_("The interval “%(interval)s” is not a whole number.") % cells) from None


def lines(jobs: QuerySet[Job]) -> Iterator[list[Any]]:
    for job in jobs.prefetch_related("project", "audit", "target", "assignees__user").iterator(500):
        start = job.starts_at and job.starts_at.replace(tzinfo=None).isoformat(" ")
        recurrence = [job.unit, job.interval, start, job.time_zone, job.auto_execute]
        yield [
            *(job.project.key, job.key, job.name, job.description),
            *(job.audit and job.audit.key, job.target and job.target.key),
            "; ".join(participant.user.email for participant in job.assignees.all()),
            job.hours_allowed,
            *(recurrence if job.repeats else [None] * len(recurrence)),
        ]


JOBS = Sheet(
    model=Job,
    columns={
        "project": (_("project"),),
        "key": (_("key"),),
        "name": (_("name"), _("job"), _("Job name")),
        "description": (_("instructions"),),
        "audit": (_("audit"),),
        "target": (_("target"),),
        "assignees": (_("assignees"), _("assignee")),
        "hours_allowed": (_("hours allowed per round"),),
        "unit": (_("frequency"), _("recurrence")),
        "interval": (_("interval"),),
        "starts_at": (_("start time"), _("start date"), _("start")),
        "time_zone": (_("time zone"),),
        "auto_execute": (_("auto-execute"),),
    },
    required=("project", "name"),
    expected=(),
    put=put,
    lines=lines,
)
