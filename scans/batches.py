"""Starting a batch, and adding up its runs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from core.models import Membership, User
from core.projects.access import holds_everywhere, visible
from core.tenancy.owned import Right
from scans.models.batches import Batch
from scans.models.choices import Mode, Severity, severities_at
from scans.models.fixes import Fix
from scans.models.runs import Run
from scans.models.targets import Target
from scans.queueing import queue_runs

MAX_MANUAL_TARGETS = 100
UNFINISHED = Q(status__in=[Run.Status.PENDING, Run.Status.RUNNING])
FAILED = Q(status=Run.Status.FAILED)
DONE = Q(status=Run.Status.DONE)
PARTLY_CHECKED = DONE & (Q(partial=True) | Q(unchecked__gt=0))
SUBSETS = {"pending": UNFINISHED, "failed": FAILED, "partial": PARTLY_CHECKED}


@transaction.atomic
def launch(batch: Batch, target_ids: Iterable[int]) -> Batch:
    batch.save()
    trigger = Run.Trigger.MANUAL if batch.source == Batch.Source.MANUAL else Run.Trigger.SCHEDULE
    runs = queue_runs(
        target_ids, trigger=trigger, by=batch.requested_by, mode=batch.mode, threshold=batch.threshold
    )
    link = Batch.runs.through
    link.objects.bulk_create(link(batch_id=batch.pk, run_id=run_id) for run_id in runs.values())
    return batch


def right_for(mode: str) -> Right:
    """A pull request is opened with the target's stored credential."""
    return Right.PLAN if mode == Mode.FIX_AND_PR else Right.WORK


def start_batch(targets: Iterable[Target], *, mode: str, threshold: str, by: User | None) -> Batch:
    target_ids = {target.pk for target in targets}
    if not 1 <= len(target_ids) <= MAX_MANUAL_TARGETS:
        cause = _("Choose 1 to %(limit)s targets. For more, use a schedule.")
        raise ValidationError({"targets": ValidationError(cause, "invalid", {"limit": MAX_MANUAL_TARGETS})})
    return launch(
        Batch(source=Batch.Source.MANUAL, mode=mode, threshold=threshold, requested_by=by), target_ids
    )


def runs_for(member: Membership | None) -> QuerySet[Run]:
    return visible(Run.objects.all(), member) if member else Run.objects.all()


def batches_for(batches: QuerySet[Batch], member: Membership) -> QuerySet[Batch]:
    if holds_everywhere(member, Right.READ):
        return batches
    return batches.filter(Exists(runs_for(member).filter(batches=OuterRef("pk"))))


@dataclass
class Totals:
    target_count: int = 0
    pending_count: int = 0
    completed_count: int = 0
    failed_count: int = 0
    partial_count: int = 0
    fixed_count: int = 0
    findings: dict[str, int] = field(default_factory=dict)  # by severity, down to the batch's threshold

    @property
    def finished_count(self) -> int:
        return self.completed_count + self.failed_count

    @property
    def success_rate(self) -> float | None:
        return self.completed_count / self.finished_count if self.finished_count else None

    @property
    def status(self) -> Batch.Status:
        if not self.target_count:
            return Batch.Status.FAILED
        return Batch.Status.RUNNING if self.pending_count else Batch.Status.COMPLETED


def add_up(batches: Collection[Batch], member: Membership | None = None) -> dict[Batch, Totals]:
    """In two queries, over the runs that the member may see."""
    runs = runs_for(member)
    counted = (
        runs.filter(batches__in=batches)
        .values("batches")
        .annotate(
            target_count=Count("pk"),
            pending_count=Count("pk", filter=UNFINISHED),
            completed_count=Count("pk", filter=DONE),
            failed_count=Count("pk", filter=FAILED),
            partial_count=Count("pk", filter=PARTLY_CHECKED),
            **{name: Sum(f"{name}_count", filter=DONE, default=0) for name in Severity.values},
        )
    )
    by_batch: dict[Any, dict[str, Any]] = {row.pop("batches"): row for row in map(dict, counted)}
    fixes = Fix.objects.filter(run__batches__in=batches)
    fixed = dict(
        (visible(fixes, member) if member else fixes).values_list("run__batches").annotate(Sum("fixed_count"))
    )
    totals = {}
    for batch in batches:
        counts = by_batch.get(batch.pk, {})
        sums = {name: counts.pop(name, 0) for name in Severity.values}
        findings = {name: sums[name] for name in severities_at(batch.threshold)}
        totals[batch] = Totals(**counts, fixed_count=fixed.get(batch.pk, 0), findings=findings)
    return totals
