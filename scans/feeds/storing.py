"""Writes one feed's data as a numbered load.

Changed advisories are staged in short transactions under a load with no number, which lookups ignore.
One last transaction drops what they replace and gives the load its number. So memory stays flat, other
writers wait only briefly, and a load that breaks or is killed changes nothing.
"""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import TypeVar

import msgspec
from django.db import connection, transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from scans.matching.records import Record
from scans.models.feeds import (
    KEV,
    Advisory,
    AdvisoryName,
    AffectedPackage,
    Feed,
    FeedLoad,
    KevEntry,
    TouchedPackage,
    published_advisories,
)

STAGED_AT_ONCE = 500
ABANDONED_AFTER = timedelta(hours=12)
Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """The default size is well inside SQLite's limit on a query's parameters."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def store_advisories(ecosystem: str, records: Iterable[Record], *, complete: bool, spared: set[str]) -> int:
    """Add or replace records; a complete set drops all others but the spared. Counts the changes."""
    FeedLoad.objects.filter(number=None, started_at__lt=timezone.now() - ABANDONED_AFTER).delete()
    unseen = dict(published_advisories().filter(ecosystem=ecosystem).values_list("osv_id", "digest"))
    digests = ((record, hashlib.sha256(msgspec.json.encode(record)).hexdigest()[:32]) for record in records)
    changed = ((record, digest) for record, digest in digests if unseen.pop(record.id, "") != digest)
    load = FeedLoad.objects.create(feed=ecosystem)
    try:
        staged = sum(stage(load, batch) for batch in batches(changed, STAGED_AT_ONCE))
        gone = list(unseen.keys() - spared) if complete else []
        if staged >= STAGED_AT_ONCE:
            update_statistics()
        if staged or gone:
            publish(load, gone)
        return staged + len(gone)
    finally:
        FeedLoad.objects.filter(pk=load.pk, number=None).delete()


@transaction.atomic
def stage(load: FeedLoad, batch: list[tuple[Record, str]]) -> int:
    advisories = Advisory.objects.bulk_create(
        Advisory(
            load_id=load.pk,
            ecosystem=load.feed,
            osv_id=record.id,
            digest=digest,
            aliases=record.aliases,
            upstream=record.upstream,
            summary=record.summary,
            severity=record.severity,
        )
        for record, digest in batch
    )
    stored = [(advisory.pk, record) for advisory, (record, _) in zip(advisories, batch, strict=True)]
    AffectedPackage.objects.bulk_create(
        AffectedPackage(advisory_id=pk, package=package, entries=msgspec.json.encode(entries).decode())
        for pk, record in stored
        for package, entries in record.packages.items()
        if entries
    )
    AdvisoryName.objects.bulk_create(
        AdvisoryName(advisory_id=pk, name=name)
        for pk, record in stored
        for name in (record.id, *record.aliases)
    )
    return len(batch)


def update_statistics() -> None:
    """Until PostgreSQL knows of the new rows, it plans joins that take quadratic time."""
    if connection.vendor == "postgresql":
        tables = (model._meta.db_table for model in (FeedLoad, Advisory, AffectedPackage, AdvisoryName))
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(tables)}")


@transaction.atomic
def publish(load: FeedLoad, gone: list[str]) -> None:
    number = next_number()
    first = Feed.objects.filter(name=load.feed, first_load=None).update(first_load=number)
    Feed.objects.filter(name=load.feed).update(fingerprint="")
    staged = Advisory.objects.filter(load=load)
    current = published_advisories().filter(ecosystem=load.feed)
    # A first load touches its whole ecosystem, so its own packages need no list.
    touch(staged, number, own=not first)
    for ids in (staged.values("osv_id"), *batches(gone)):
        touch(current.filter(osv_id__in=ids), number, own=True)
        current.filter(osv_id__in=ids).delete()
    load.number = number
    load.save(update_fields=["number"])


def touch(advisories: QuerySet[Advisory], number: int, *, own: bool) -> None:
    """Note the packages of these advisories, and those of the advisories that they rate as aliases."""
    names = AdvisoryName.objects.filter(advisory__in=advisories.exclude(severity="unknown")).values("name")
    rated = published_advisories().filter(names__name__in=names)
    concerned = Q(advisory__in=rated) | Q(advisory__in=advisories) if own else Q(advisory__in=rated)
    packages = AffectedPackage.objects.filter(concerned).values_list("package", flat=True).distinct()
    TouchedPackage.objects.bulk_create(
        [TouchedPackage(package=package, load=number) for package in packages],
        update_conflicts=True,
        unique_fields=["package"],
        update_fields=["load"],
    )


@transaction.atomic
def store_kev(cves: set[str]) -> int:
    """Replace the catalogue. Counts the changes."""
    number = next_number()
    known = set(KevEntry.objects.filter(listed=True).values_list("cve", flat=True))
    if cves != known:
        KevEntry.objects.bulk_create(
            [KevEntry(cve=cve, listed=cve in cves, load=number) for cve in cves ^ known],
            update_conflicts=True,
            unique_fields=["cve"],
            update_fields=["listed", "load"],
        )
        FeedLoad.objects.create(feed=KEV, number=number)
        Feed.objects.filter(name=KEV, first_load=None).update(first_load=number)
    return len(cves ^ known)


def next_number() -> int:
    """Every load holds KEV's row until it commits, so numbers become visible in order."""
    Feed.objects.select_for_update().get_or_create(name=KEV)
    return (FeedLoad.objects.aggregate(last=Max("number"))["last"] or 0) + 1
