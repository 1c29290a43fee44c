"""Records that are kept as proof."""

from typing import Any

from django.db import models
from django.utils import timezone

from core.projects.models import Project
from core.tenancy.models import User
from core.tenancy.owned import Public


class Sealable(models.Model):
    """Joins its project's hash chain once it is finished."""

    sealed = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        abstract = True


def unsealed(name: str, **finished: Any) -> models.Index:
    """Serves the sweep's search for finished records that are not in a chain yet."""
    return models.Index(fields=["id"], condition=models.Q(sealed=False, **finished), name=f"{name}_unsealed")


class Change(Public, Sealable):
    """Who changed a list of recipients, a job's assignees or its recurrence."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    subject_kind = models.CharField(max_length=30)
    subject_uid = models.UUIDField(db_index=True)
    subject_name = models.CharField(max_length=200)
    field = models.CharField(max_length=30)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)
    by = models.CharField(max_length=254, blank=True)  # an address, so that it outlives the account
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [unsealed("change")]


def record_change(
    subject: Public, *, project: Project, field: str, before: Any, after: Any, by: User | None
) -> bool:
    """Keep the change, and say whether there was one."""
    if before == after:
        return False
    Change.objects.create(
        project=project,
        subject_kind=type(subject).__name__.lower(),
        subject_uid=subject.uid,
        subject_name=str(subject)[:200],
        field=field,
        before=before,
        after=after,
        by=by.email if by else "",
    )
    return True
