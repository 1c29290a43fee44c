"""Asking for scans. The same request, made while its run still waits, is that run."""

from collections.abc import Iterable
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from core.models import User
from core.work.queues import QueueFull, wake
from scans.engine.bulk import among, execute, insert
from scans.models.choices import Mode, Threshold
from scans.models.runs import Run
from scans.models.targets import Target, Upload

# The watch has its own rank, so that a new advisory does not wait behind a large schedule.
PRIORITY: dict[str, int] = {
    Run.Trigger.MANUAL: 0,
    Run.Trigger.UPLOAD: 1,
    Run.Trigger.ADVISORY: 2,
    Run.Trigger.JOB: 3,
    Run.Trigger.SCHEDULE: 3,
}
# A shared run takes the better priority. One that the watch queued would not look for a newer source,
# so it becomes the newcomer's.
SHARE = """
    ON CONFLICT (target_id, request) WHERE status = 'pending' DO UPDATE SET
        priority = CASE WHEN excluded.priority < scans_run.priority
            THEN excluded.priority ELSE scans_run.priority END,
        requested_by_id = CASE scans_run."trigger" WHEN 'advisory'
            THEN excluded.requested_by_id ELSE scans_run.requested_by_id END,
        "trigger" = CASE scans_run."trigger" WHEN 'advisory'
            THEN excluded."trigger" ELSE scans_run."trigger" END
    RETURNING target_id, id, uid
"""
WAITING = """
    SELECT count(*) FROM (
        SELECT 1 FROM scans_run
        WHERE tenant_id = %s AND available_at IS NOT NULL AND status = 'pending' LIMIT %s
    ) waiting
"""


def queue_run(
    target: Target,
    *,
    trigger: str,
    by: User | None = None,
    mode: str = Mode.REPORT_ONLY,
    threshold: str = Threshold.HIGH,
) -> Run:
    queued = queue_runs([target.pk], trigger=trigger, by=by, mode=mode, threshold=threshold)
    return Run.objects.get(pk=queued[target.pk])


@transaction.atomic
def queue_runs(
    target_ids: Iterable[int],
    *,
    trigger: str,
    by: User | None = None,
    mode: str = Mode.REPORT_ONLY,
    threshold: str = Threshold.HIGH,
) -> dict[int, int]:
    """Each target's run. Its source is chosen when it starts."""
    ids = among(target_ids)
    # In one order, so that two callers cannot each wait for a row of the other.
    targets = list(Target.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "tenant_id", "tool"))
    if not targets:
        return {}
    request = mode if mode == Mode.REPORT_ONLY else f"{mode} {threshold}"
    # A job's run is always the system's own, and the watch needs no upload to be readable.
    shares_uploads = mode == Mode.REPORT_ONLY and trigger in (Run.Trigger.MANUAL, Run.Trigger.SCHEDULE)
    uploads = waiting_uploads(ids) if shares_uploads else {}
    rows = {uuid4().hex: (pk, tenant, tool, uploads.get(pk, request)) for pk, tenant, tool in targets}
    queued = insert(
        Run,
        ["uid", "target_id", "tenant_id", "tool", "request"],
        ((uid, *row) for uid, row in rows.items()),
        SHARE,
        trigger=trigger,
        priority=PRIORITY[trigger],
        requested_by_id=by and by.pk,
        mode=mode,
        threshold=threshold,
    )
    if trigger == Run.Trigger.MANUAL and (
        added := sum(str(run[2]).replace("-", "") in rows for run in queued)
    ):
        require_room(targets[0][1], added=added)
    wake("scans")
    return {target_id: run_id for target_id, run_id, _uid in queued}


def waiting_uploads(target_ids: RawSQL) -> dict[int, str | None]:
    """The requests of unclaimed runs that will read their target's latest source."""
    newer = Upload.objects.filter(target=OuterRef("target"), pk__gt=OuterRef("upload"))
    waiting = Run.objects.filter(target__in=target_ids, status=Run.Status.PENDING, upload__isnull=False)
    return dict(waiting.filter(~Exists(newer), target__git_url="").values_list("target_id", "request"))


def require_room(tenant_id: int, *, added: int = 0) -> None:
    """Refuse a person when the queue was already full, not counting the runs just added for them."""
    cap = settings.MAX_WAITING_SCANS
    if execute(WAITING, tenant_id, cap + added)[0][0] >= cap + added:
        raise QueueFull(
            _("%(limit)s scans are already waiting. Try again when some have finished."),
            "queue_full",
            {"limit": cap},
        )
