"""Which round each run of a job's target belongs to."""

from collections.abc import Collection
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from recurrence.locking import locked
from recurrence.models.jobs import Job
from recurrence.models.rounds import Round, RoundRun
from recurrence.rounds import complete
from scans.models.runs import Run
from scans.queueing import queue_runs


def runs_of(job: Job, runs: QuerySet[Run] | None = None) -> QuerySet[Run]:
    """Newest first, each with a `round_number`. One not linked yet is in the round in which it was queued."""
    linked = RoundRun.objects.filter(round__job=job).values("run")
    unlinked = Run.objects.filter(target=job.target_id, round_link=None).values("pk")
    begun = Round.objects.filter(job=job, started_at__lte=OuterRef("created_at")).order_by("-number")
    number = Coalesce("round_link__round__number", Subquery(begun.values("number")[:1]), 1)
    runs = (Run.objects.all() if runs is None else runs).filter(pk__in=linked.union(unlinked, all=True))
    return runs.annotate(round_number=number).order_by("-created_at", "-pk")


def link_runs(job: Job) -> None:
    """Tie the target's runs to their rounds for good."""
    unlinked: QuerySet[Any] = runs_of(job).filter(round_link=None)
    numbers = dict(unlinked.values_list("pk", "round_number"))
    rounds = dict(job.rounds.filter(number__in=set(numbers.values())).values_list("number", "pk"))
    links = [RoundRun(round_id=rounds[number], run_id=run) for run, number in numbers.items()]
    RoundRun.objects.bulk_create(links, ignore_conflicts=True)


def scan_automatically(targets: Collection[int]) -> None:
    """For the rounds that have just started. A waiting run that is shared moves to the new round."""
    runs = queue_runs(targets, trigger=Run.Trigger.JOB)
    rounds = Round.objects.filter(job__target__in=targets, number=F("job__run_count") + 1)
    links = [
        RoundRun(tenant_id=tenant, round_id=round_id, run_id=runs[target])
        for tenant, round_id, target in rounds.values_list("tenant", "pk", "job__target")
    ]
    RoundRun.objects.bulk_create(links, update_conflicts=True, update_fields=["round"], unique_fields=["run"])


def run_ended(run: Run, **kwargs: Any) -> None:
    """Receives `scan_completed`."""
    job = Job.objects.filter(target=run.target_id).first()
    if job is None:
        return
    link_runs(job)
    if job.completes_itself and run.status == Run.Status.DONE and not (run.partial or run.overtaken):
        with locked(job) as row:
            in_this_round = RoundRun.objects.filter(run=run, round__job=row, round__number=row.round)
            if row.status == Job.Status.PROCESSING and in_this_round.exists():
                complete(row, by=None)
