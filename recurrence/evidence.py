"""Attaching proof to a job's current round."""

import hashlib
from pathlib import PurePosixPath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from django.utils.translation import gettext as _

from core.models import User
from recurrence.locking import locked
from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.rounds import current_round, require_round

MAX_FILE_MB = 200


def add_evidence(
    job: Job,
    *,
    by: User,
    file: "File[Any] | None" = None,
    url: str = "",
    note: str = "",
    supersedes: Evidence | None = None,
    number: int | None = None,
) -> Evidence:
    """A file or a link, either with a note, or a note alone."""
    if not (file or url or note):
        raise ValidationError(_("Give a file, a link or a note."), "required")
    if file and url:
        raise ValidationError({"url": _("Add the file and the link one at a time.")})
    kind = Evidence.Kind.FILE if file else Evidence.Kind.LINK if url else Evidence.Kind.NOTE
    evidence = Evidence(kind=kind, url=url, note=note, supersedes=supersedes, added_by=by.email)
    evidence.clean_fields(exclude=["round"])
    try:
        if file:
            keep(file, evidence)  # before the lock, since storage may be slow
        with locked(job) as row:
            require_round(row, number)
            if supersedes and not standing(row).filter(pk=supersedes.pk).exists():
                raise ValidationError(
                    {"supersedes": _("Choose evidence of this job that is not superseded yet.")}
                )
            evidence.round = current_round(row)
            evidence.save()
    except Exception:
        evidence.file.delete(save=False)
        raise
    return evidence


def keep(file: "File[Any]", evidence: Evidence) -> None:
    if file.size > MAX_FILE_MB * 2**20:
        raise ValidationError({"file": _("The file is larger than %(size)s MB.") % {"size": MAX_FILE_MB}})
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    evidence.sha256, evidence.size = digest.hexdigest(), file.size
    evidence.file_name = PurePosixPath(file.name or "evidence").name[-255:]
    evidence.file.save(f"evidence/{evidence.tenant_id}/{evidence.uid}", file, save=False)


def standing(job: Job) -> QuerySet[Evidence]:
    return Evidence.objects.filter(round__job=job, superseded_by=None)


@transaction.atomic
def remove_evidence(evidence: Evidence) -> None:
    row = Evidence.objects.select_for_update().filter(pk=evidence.pk, sealed=False).first()
    if row is None or hasattr(row, "superseded_by"):
        raise ValidationError(_("Sealed or superseded evidence cannot be removed."), "sealed")
    row.delete()
    transaction.on_commit(lambda: row.file.delete(save=False))


def download(evidence: Evidence) -> FileResponse:
    if not evidence.file:
        raise Http404
    return FileResponse(
        evidence.file.open(),
        as_attachment=True,
        filename=evidence.file_name,
        content_type="application/octet-stream",
    )
