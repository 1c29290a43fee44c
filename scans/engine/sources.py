"""Choosing a run's source when it starts, and reading it unless it has been read before."""

from django.utils import timezone

from scans.engine.bulk import fetch
from scans.engine.components import kept
from scans.engine.observations import Source
from scans.external import sources as external
from scans.models.runs import Run
from scans.models.targets import BUILTIN, Upload
from scans.problems import Refusal, gettext_noop

NO_SOURCE = gettext_noop("There is nothing to scan: nothing was ever uploaded, and no git URL is set.")


def read_source(run: Run) -> Source:
    """Notes on the run, unsaved, what was read; `inventory` is set if that is already stored."""
    target = run.target
    run.tool, run.source_at = target.tool, timezone.now()
    if run.upload_id:
        upload = fetch(Upload, run.upload_id, tenant_id=run.tenant_id)
        run.source_at = upload.created_at
        return read_upload(run, upload)
    known = target.source_run
    if run.trigger == Run.Trigger.ADVISORY and known and known.inventory_id:
        # New advisories must not wait for a git host or a slow tool.
        for name in ("tool", "upload_id", "commit", "source_name", "source_at", "inventory_id"):
            setattr(run, name, getattr(known, name))
        return kept(known.inventory_id)
    return read_git(run) if target.git_url else read_latest_upload(run)


def read_git(run: Run) -> Source:
    target, known = run.target, run.target.source_run
    run.source_name = f"{target.git_url} {target.git_branch}".strip()
    if known and known.commit and known.commit == external.head_commit(target) and (source := recall(run)):
        run.commit = known.commit
        return source
    run.commit, reading = external.read_git(target)
    return Source(run.tool, reading)


def read_latest_upload(run: Run) -> Source:
    uploads = Upload.objects.filter(target_id=run.target_id).order_by("-pk")
    # An external tool may have failed for a passing reason, so it always gets the newest.
    readable = uploads.filter(unreadable=False).first() if run.tool == BUILTIN else None
    # With nothing readable, the newest is tried again, so that the run fails with its cause.
    if not (upload := readable or uploads.first()):
        raise Refusal(NO_SOURCE)
    try:
        return read_upload(run, upload)
    except Refusal:
        if readable and readable.unreadable:
            return read_latest_upload(run)
        raise


def read_upload(run: Run, upload: Upload) -> Source:
    run.upload, run.source_name = upload, upload.name
    known = run.target.source_run
    if known and known.upload_id == upload.pk:
        known.upload = upload
    last = known and known.upload
    if last and (last.sha256, last.name) == (upload.sha256, upload.name) and (source := recall(run)):
        return source
    try:
        return Source(run.tool, external.read_upload(upload, run.tool))
    except Refusal:
        if run.tool == BUILTIN and upload.pk != run.target.upload_id:
            upload.unreadable = True
            upload.save(update_fields=["unreadable"])
        raise


def recall(run: Run) -> Source | None:
    """The last reading of an unchanged source, if reading it again would give the same."""
    known = run.target.source_run
    if not (known and known.inventory_id and known.tool == run.tool):
        return None
    source = kept(known.inventory_id)
    if run.tool != BUILTIN and source.reports():
        return None  # A scanner has advisories and rules of its own, which may have changed.
    run.inventory_id = known.inventory_id
    return source
