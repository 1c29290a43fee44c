"""Saving projects and audits. Opening one again resumes the jobs that it stopped."""

from collections.abc import Iterable

from django.db import transaction

from core.models import Audit, Project, User
from recurrence.stopping import resume
from scans.recipients import Entry, set_recipients


@transaction.atomic
def save_with_status(row: Project | Audit) -> None:
    row.full_clean()
    row.save()
    resume(row)


@transaction.atomic
def save_project(project: Project, *, by: User | None, recipients: Iterable[Entry] | None = None) -> None:
    """`recipients` is the list that new targets start with; None leaves it as it is."""
    save_with_status(project)
    if recipients is not None:
        set_recipients(project, recipients, by=by)
