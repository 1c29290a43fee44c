"""The sweep step that adds finished records to their projects' hash chains.

A record is unprotected from when it finishes until it is sealed, normally for under a minute.
"""

import logging
import time
from collections.abc import Iterator
from typing import Any

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from compliance_site.models.proof import Chain, Seal
from compliance_site.proof.format import Link, first_hash, sha256, stamp
from compliance_site.proof.records import SOURCES, Source
from core.models import Project

log = logging.getLogger(__name__)

CHUNK = 500
BUDGET_SECONDS = 10  # the next sweep goes on from there
PAUSE_SECONDS = 0.02  # lets SQLite's other writers in


def seal() -> None:
    deadline = time.monotonic() + BUDGET_SECONDS
    for source in SOURCES:
        for _ in chunks(source, waiting(source), wait=False):
            if time.monotonic() > deadline:
                break


def seal_project(project: Project) -> None:
    """All that is finished, waiting for what a sweep holds."""
    for source in SOURCES:
        own = waiting(source).filter(**{source.rows.model.project_path: project})
        for _ in chunks(source, own, wait=True):
            pass


def waiting(source: Source) -> QuerySet[Any]:
    rows: QuerySet[Any] = source.rows.model.objects.filter(source.finished, sealed=False)
    return rows.order_by("pk")


def chunks(source: Source, rows: QuerySet[Any], *, wait: bool) -> Iterator[None]:
    """Seals one chunk for each turn. Finding nothing takes no lock."""
    last = 0
    while found := list(rows.filter(pk__gt=last).values_list("pk", flat=True)[:CHUNK]):
        with transaction.atomic():
            held = waiting(source).filter(pk__in=found)
            held = held.select_for_update(of=["self"], no_key=True, skip_locked=not wait)
            seal_rows(source, list(held.values_list("pk", flat=True)))
        if len(found) < CHUNK:
            return
        last = found[-1]
        if connection.vendor == "sqlite":
            time.sleep(PAUSE_SECONDS)
        yield


def seal_rows(source: Source, pks: list[int]) -> None:
    model = source.rows.model
    rows = list(source.rows.filter(pk__in=pks).annotate(filed_under=F(model.project_path)).order_by("pk"))
    # A row whose flag was cleared by hand keeps its first seal. A test mail belongs to no project.
    known = set(Seal.objects.filter(record__in=[row.uid for row in rows]).values_list("record", flat=True))
    rows = [row for row in rows if row.filed_under and row.uid not in known]
    chains = locked_chains({row.filed_under for row in rows})
    seals = []
    for row in rows:
        try:
            seals.append(extend(chains[row.filed_under], source, row))
        except Exception:
            log.exception("The %s %s could not be sealed.", source.kind, row.uid)
            pks.remove(row.pk)
    Seal.objects.bulk_create(seals)
    Chain.objects.bulk_update(chains.values(), ["length", "head", "sealed_at"])
    model.objects.filter(pk__in=pks).update(sealed=True)


def locked_chains(project_ids: set[int]) -> dict[int, Chain]:
    """Made and locked in one order, so that two sweeps cannot deadlock."""
    new = Project.objects.filter(pk__in=project_ids, chain=None).order_by("pk")
    Chain.objects.bulk_create(
        (Chain(tenant_id=each.tenant_id, project=each, head=first_hash(each.uid)) for each in new),
        ignore_conflicts=True,
    )
    chains = Chain.objects.filter(project__in=project_ids).select_for_update().order_by("project_id")
    return {chain.project_id: chain for chain in chains}


def extend(chain: Chain, source: Source, row: Any) -> Seal:
    content = source.content(row)
    assert content.at
    made = Seal(
        tenant_id=chain.tenant_id,
        project_id=chain.project_id,
        position=chain.length + 1,
        kind=source.kind,
        record=row.uid,
        at=content.at,
        sealed_at=timezone.now(),
        digest=sha256(source.line(row, content)),
    )
    made.hash = link_of(made).hash_after(chain.head)
    chain.length, chain.head, chain.sealed_at = made.position, made.hash, made.sealed_at
    return made


def link_of(row: Seal) -> Link:
    return Link(row.position, str(row.kind), str(row.record), stamp(row.at), stamp(row.sealed_at), row.digest)
