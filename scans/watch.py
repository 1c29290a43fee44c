"""The tick's step that queues the targets which new advisories, KEV entries or expired triage concern."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from core.models import Project
from scans.engine.bulk import among
from scans.feeds import lookup
from scans.feeds.storing import batches
from scans.models.components import Holding
from scans.models.findings import Finding
from scans.models.runs import Run
from scans.models.targets import Target
from scans.queueing import queue_runs

TARGETS_AT_ONCE = 1000


def queue_touched() -> None:
    watched = Target.objects.exclude(project__status=Project.Status.ARCHIVED)
    current = lookup.current_load()
    behind = watched.filter(watched_load__lt=current)
    for load in list(behind.order_by().values_list("watched_load", flat=True).distinct()):
        touched = lookup.touched_since(load or 0)
        alike = watched.filter(watched_load=load)
        for ids in batches(alike.order_by("pk").values_list("pk", flat=True), TARGETS_AT_ONCE):
            catch_up(alike.filter(pk__in=among(ids)), touched, current)
    if expired := set(with_expired_triage()):
        queue_runs(expired, trigger=Run.Trigger.ADVISORY)


@transaction.atomic
def catch_up(targets: QuerySet[Target], touched: lookup.Touched, load: int) -> None:
    # Locked first: a scan that commits later sets the load that it began with, and is looked at again.
    locked = targets.select_for_update(no_key=True, of=["self"]).order_by("pk")
    ids = [target.pk for target in locked.only("pk")]
    Target.objects.filter(pk__in=among(ids)).update(watched_load=load)
    if concerned := {*holding(ids, touched), *exploited_in(ids, touched)}:
        queue_runs(concerned, trigger=Run.Trigger.ADVISORY)


def holding(ids: list[int], touched: lookup.Touched) -> Iterator[int]:
    if touched.packages:
        yield from changeable(set(ids), touched.packages)
    holders = Holding.objects.values_list("target_id", flat=True).distinct()
    for ecosystem in touched.ecosystems:
        yield from holders.filter(target__in=among(ids), component__package__startswith=f"{ecosystem}/")


def changeable(ids: set[int], packages: set[str]) -> Iterator[int]:
    """A target gains nothing from a run if its version is clear and it has no open finding in the package."""
    # Asked from the packages' side: they have few holders, while the targets hold very much.
    holdings = Holding.objects.filter(component__package__in=among(packages, "text"))
    rows = holdings.values_list("target_id", "component__package", "component__version")
    held = [(target_id, (package, version)) for target_id, package, version in rows if target_id in ids]
    suspect = lookup.not_clear({component for _target_id, component in held})
    yield from (target_id for target_id, component in held if component in suspect)
    yield from Finding.objects.filter(
        target__in=among({target_id for target_id, component in held if component not in suspect}),
        package_key__in=among(packages, "text"),
        state=Finding.State.OPEN,
    ).values_list("target_id", flat=True)


def exploited_in(ids: list[int], touched: lookup.Touched) -> Iterator[int]:
    if touched.exploited:
        findings = Finding.objects.filter(target__in=among(ids), state=Finding.State.OPEN)
        for target_id, aliases, upstream in findings.values_list("target_id", "ids", "upstream"):
            if not touched.exploited.isdisjoint([*aliases, *upstream]):
                yield target_id


def with_expired_triage() -> QuerySet[Finding, int]:
    # A run clears what has expired, unless it can check nothing. One such try is enough.
    tried = Q(target__source_run__started_at__gt=F("verdict_expires_at"))
    expired = Finding.objects.filter(state=Finding.State.OPEN, verdict_expires_at__lte=timezone.now())
    ended = Q(target__project__status=Project.Status.ARCHIVED)
    return expired.exclude(ended | tried & Q(target__source_run__status=Run.Status.FAILED)).values_list(
        "target_id", flat=True
    )
