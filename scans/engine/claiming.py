"""Which run goes next: tenants take turns, each within its cap, and a target has one run at a time."""

from django.conf import settings
from django.db import transaction
from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from core.models import Tenant
from core.tenancy.identity import system
from core.work import leases
from scans.models.runs import Run


class Turn:
    """The tenant that this process served last."""

    tenant_id = 0


def claim_next(runs: QuerySet[Run]) -> Run | None:
    startable = runs.filter(~Exists(ahead())).order_by("tenant_id", "priority", "pk")
    for share in (
        startable.filter(tenant_id__gt=Turn.tenant_id),
        startable.filter(tenant_id__lte=Turn.tenant_id),
    ):
        while True:
            with system("claim"), transaction.atomic():
                if not (claimed := leases.claim(share)):
                    break
                run = claimed[0]
                if has_room(run):
                    leases.write(run, status=Run.Status.RUNNING, started_at=timezone.now())
                    Turn.tenant_id = run.tenant_id
                    return run
                transaction.set_rollback(True)
            share = share.filter(tenant_id__gt=run.tenant_id)
    return None


def held() -> Q:
    return Q(lease__isnull=False, available_at__gt=timezone.now())


def ahead() -> QuerySet[Run]:
    """What a run waits for. Uploads are read in order and before any rescan, so that none is overtaken."""
    own_upload = Coalesce(OuterRef("upload_id"), 2**63 - 1, output_field=BigIntegerField())
    unfinished = Run.objects.filter(target=OuterRef("target"), available_at__isnull=False)
    return unfinished.filter(held() | Q(upload_id__lt=own_upload))


def has_room(run: Run) -> bool:
    # The lock makes two workers count one after the other.
    Tenant.objects.select_for_update(no_key=True).values_list("pk").get(pk=run.tenant_id)
    busy = list(Run.objects.filter(held(), tenant_id=run.tenant_id).values_list("target_id", flat=True))
    return len(busy) <= settings.MAX_RUNNING_SCANS and busy.count(run.target_id) <= 1
