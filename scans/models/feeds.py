"""The mirror of OSV and KEV. It is the same for every tenant."""

import uuid
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.work.leases import Leased

KEV = "KEV"


class Feed(Leased):
    """One ecosystem's advisories, or KEV."""

    name = models.CharField(_("name"), max_length=40, unique=True)
    available_at = models.DateTimeField(null=True, editable=False)  # a row alone asks for no sync
    wanted_at = models.DateTimeField(_("in use since"), null=True)
    last_success_at = models.DateTimeField(_("last synced"), null=True)
    as_of = models.DateTimeField(_("date of the data"), null=True)
    first_load = models.PositiveIntegerField(null=True)
    failure = models.JSONField(null=True)  # a Problem, until a sync succeeds
    skipped = models.JSONField(default=list)  # a Problem for each record that could not be read

    fingerprint = models.CharField(max_length=64, blank=True)  # of the zip that the advisories equal
    reconciled_at = models.DateTimeField(null=True)
    cursor = models.DateTimeField(null=True)
    recent = models.JSONField(default=dict)  # id to time, for records already fetched in the cursor's overlap

    class Meta:
        verbose_name = _("advisory feed")
        verbose_name_plural = _("advisory feeds")

    def __str__(self) -> str:
        return self.name

    @property
    def problems(self) -> list[dict[str, Any]]:
        return [self.failure, *self.skipped] if self.failure else self.skipped


class FeedLoad(models.Model):
    uid = models.UUIDField(default=uuid.uuid4)
    number = models.PositiveIntegerField(null=True, unique=True)  # null while its advisories are staged
    feed = models.CharField(max_length=40)
    started_at = models.DateTimeField(default=timezone.now)


class Advisory(models.Model):
    """An OSV record as one ecosystem's feed gave it."""

    load = models.ForeignKey(FeedLoad, models.CASCADE)
    ecosystem = models.CharField(max_length=40)
    osv_id = models.TextField()
    digest = models.CharField(max_length=32)  # of what we keep, so a new description is no change
    aliases = models.JSONField()
    upstream = models.JSONField()
    summary = models.TextField()
    severity = models.CharField(max_length=10)

    class Meta:
        indexes = [models.Index(fields=["ecosystem", "osv_id"])]


class AffectedPackage(models.Model):
    advisory = models.ForeignKey(Advisory, models.CASCADE)
    package = models.TextField()  # such as PyPI/oslo-utils
    entries = models.TextField()  # scans.matching.records.Entry, as JSON that msgspec reads directly

    class Meta:
        indexes = [models.Index(fields=["package"])]


class AdvisoryName(models.Model):
    """An advisory's id, or one of its aliases."""

    advisory = models.ForeignKey(Advisory, models.CASCADE, related_name="names")
    name = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["name"])]


class TouchedPackage(models.Model):
    """The last load that changed what is known about a package."""

    package = models.TextField(unique=True)
    load = models.PositiveIntegerField(db_index=True)


class KevEntry(models.Model):
    cve = models.CharField(max_length=30, unique=True)
    listed = models.BooleanField(default=True)
    load = models.PositiveIntegerField(db_index=True)  # the one with which it entered or left


def published_advisories() -> models.QuerySet[Advisory]:
    return Advisory.objects.filter(load__number__isnull=False)


def loaded_osv_feeds() -> models.QuerySet[Feed]:
    return Feed.objects.filter(first_load__isnull=False).exclude(name=KEV)


def packages_touched_since(load: int) -> set[str]:
    return set(TouchedPackage.objects.filter(load__gt=load).values_list("package", flat=True))
