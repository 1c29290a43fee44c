"""What follows the end of a schedule's batch: its result, its last success and its summary."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from alerts.addresses import address_of
from alerts.ledger import record
from alerts.models.ledger import Kind
from core.models import Membership
from core.tenancy.identity import in_tenant
from recurrence.models.schedules import Firing, Schedule
from scans.batches import FAILED, PARTLY_CHECKED, UNFINISHED, add_up, runs_for
from scans.models.batches import Batch
from scans.models.runs import Run

Result = Firing.Result
NAMED_IN_MAIL = 20


def close_batches() -> None:
    unfinished = Run.objects.filter(UNFINISHED, batches=OuterRef("batch"))
    ended = Firing.objects.filter(~Exists(unfinished), result=Result.RUNNING, batch__isnull=False)
    for firing in ended.select_related("schedule", "batch", "tenant"):
        with in_tenant(firing.tenant_id):
            close(firing)


@transaction.atomic
def close(firing: Firing) -> None:
    assert firing.batch
    totals = add_up([firing.batch])[firing.batch]
    result = Result.WITH_FAILURES if totals.failed_count else Result.COMPLETED
    if totals.status == Batch.Status.FAILED:
        result = Result.FAILED
    if not Firing.objects.filter(pk=firing.pk, result=Result.RUNNING).update(result=result):
        return
    if result == Result.COMPLETED:
        Schedule.objects.filter(pk=firing.schedule_id).update(last_success_at=timezone.now())
    for member in firing.schedule.notify.filter(user__is_active=True).select_related("user"):
        summarise(firing.batch, member)


def summarise(batch: Batch, member: Membership) -> None:
    """Each person's summary covers the projects that they may see."""
    troubled = runs_for(member).filter(FAILED | PARTLY_CHECKED, batches=batch).order_by("-status", "pk")
    facts = {
        "title": batch.name,
        "batch": batch.pk,
        "totals": asdict(add_up([batch], member)[batch]),
        "troubled": list(troubled.values_list("target__name", "status")[:NAMED_IN_MAIL]),
    }
    record(
        Kind.BATCH_SUMMARY,
        tenant=batch.tenant,
        project=None,
        occurrence=f"batch:{batch.pk}",
        stage="ended",
        to=[address_of(member.user)],
        facts=facts,
    )
