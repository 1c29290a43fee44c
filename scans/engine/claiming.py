"""Which run goes next: tenants take turns, each within its cap, and a target has one run at a time."""

from django.conf import settings
from django.db import connection, transaction
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from django.utils import timezone

from core.tenancy.identity import system
from core.work import leases
from scans.engine.bulk import execute, moment
from scans.models.runs import Run

# A target's uploads are read in order and before any rescan, so that none of them is overtaken.
STARTABLE = """
    NOT EXISTS (
        SELECT 1 FROM scans_run other
        WHERE other.target_id = scans_run.target_id AND other.available_at IS NOT NULL AND (
            other.lease IS NOT NULL AND other.available_at > %s
            OR other.upload_id < coalesce(scans_run.upload_id, other.upload_id + 1)
        )
    )
"""
NEXT_TENANT = """
    SELECT tenant_id FROM scans_run
    WHERE available_at IS NOT NULL AND available_at <= %s AND tenant_id > %s ORDER BY tenant_id LIMIT 1
"""
RUNNING = "SELECT count(*) FROM scans_run WHERE tenant_id = %s AND lease IS NOT NULL AND available_at > %s"


class Turn:
    """The tenant that this process served last."""

    tenant_id = 0


def claim_next() -> Run | None:
    with system("claim"):
        tried: set[int] = set()
        tenant_id = Turn.tenant_id
        while (tenant_id := tenant_after(tenant_id) or tenant_after(0)) and tenant_id not in tried:
            if run := claim_in(tenant_id):
                Turn.tenant_id = tenant_id
                return run
            tried.add(tenant_id)
    return None


def tenant_after(tenant_id: int) -> int:
    found = execute(NEXT_TENANT, moment(timezone.now()), tenant_id)
    return int(found[0][0]) if found else 0


@transaction.atomic
def claim_in(tenant_id: int, **only: object) -> Run | None:
    if connection.features.has_select_for_update:  # so that two workers count one after the other
        execute("SELECT 1 FROM core_tenant WHERE id = %s FOR NO KEY UPDATE", tenant_id)
    now = moment(timezone.now())
    if execute(RUNNING, tenant_id, now)[0][0] >= settings.MAX_RUNNING_SCANS:
        return None
    runs = Run.objects.filter(RawSQL(STARTABLE, [now], BooleanField()), tenant_id=tenant_id, **only)
    for run in leases.claim(runs.order_by("priority", "pk")):
        leases.write(run, status=Run.Status.RUNNING, started_at=timezone.now())
        return run
    return None
