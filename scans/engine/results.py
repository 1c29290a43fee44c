"""Committing what a run found, under a lock on its target."""

from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from core.work import leases
from scans.engine.bulk import fetch
from scans.engine.components import hold, keep, kept
from scans.engine.findings import count_open, update_findings
from scans.engine.observations import Answers, Source
from scans.engine.survey import Survey
from scans.engine.tally import Tally, tally
from scans.feeds import lookup
from scans.models.choices import Mode
from scans.models.runs import Run
from scans.models.targets import Target
from scans.problems import Problem
from scans.signals import scan_completed
from scans.wording import stored

SOURCE_FIELDS = ("tool", "upload_id", "commit", "source_name", "source_at")


@transaction.atomic
def commit(run: Run, source: Source, answers: Answers) -> None:
    """Ends the run, unless it still has fixes to propose."""
    target = run.target = locked_target(run)
    counted = tally(source, answers)
    result: dict[str, Any] = {
        **{name: getattr(run, name) for name in (*SOURCE_FIELDS, "load", "advisories_at")},
        "inventory_id": run.inventory_id or keep(target, source),
        **run_fields(counted),
        "previous_id": target.last_run_id,
        "overtaken": is_newer(target.last_run, run),
    }
    run.inventory_id = result["inventory_id"]
    changes = {}
    if result["overtaken"]:
        result |= {name: getattr(target.last_run, name) for name in count_open([])}
    else:
        if not counted.failure:
            result |= update_findings(run, survey(target, source, answers))
            changes["last_run_id"] = run.pk
        if not is_newer(target.source_run, run):
            changes |= adopt(run, source)
    if changes:
        Target.objects.filter(pk=target.pk).update(**changes)
        for name, value in changes.items():
            setattr(target, name, value)
    end(run, result, fixes_follow=run.mode != Mode.REPORT_ONLY and "last_run_id" in changes)


def run_fields(counted: Tally) -> dict[str, Any]:
    return {
        "status": Run.Status.FAILED if counted.failure else Run.Status.DONE,
        "failure": counted.failure and stored(counted.failure),
        "checked": counted.checked,
        "unchecked": counted.unchecked,
        "partial": counted.partial,
        "problems": [stored(problem) for problem in counted.problems],
    }


def locked_target(run: Run) -> Target:
    target = fetch(Target, run.target_id, tenant_id=run.tenant_id, lock=True)
    if target.source_run_id == run.target.source_run_id:
        target.source_run = run.target.source_run
    if target.last_run_id == target.source_run_id:
        target.last_run = target.source_run
    return target


def is_newer(other: Run | None, run: Run) -> bool:
    if not (other and other.source_at and run.source_at):
        return False
    if other.upload_id and run.upload_id and other.tool == run.tool:
        return (other.upload_id, other.load) > (run.upload_id, run.load)
    return (other.source_at, other.load) > (run.source_at, run.load)


def survey(target: Target, source: Source, answers: Answers) -> Survey:
    if source.listings() or not target.listing_id:
        return Survey(source, answers)
    # A report of results alone must not end the watch over the components that were listed before it.
    earlier = kept(target.listing_id)
    return Survey(source, lookup.match(earlier.components()), earlier)


def adopt(run: Run, source: Source) -> dict[str, Any]:
    """Make this the source that rescans and the watch go by. Gives the target's new columns."""
    changes: dict[str, Any] = {"source_run_id": run.pk, "watched_load": run.load}
    if run.upload_id:
        changes["upload_id"] = run.upload_id
    if source.listings() and run.inventory_id != run.target.listing_id:
        hold(run.target, source.components())
        changes["listing_id"] = run.inventory_id
    return changes


def end(run: Run, result: dict[str, Any], *, fixes_follow: bool = False) -> None:
    (leases.renew if fixes_follow else leases.finish)(run, finished_at=timezone.now(), **result)
    if run.status == Run.Status.FAILED or not run.overtaken:
        scan_completed.send(Run, run=run)
    if fixes_follow:
        # Receivers saw it done. To everyone else it is running until its fixes are stored too.
        leases.write(run, status=Run.Status.RUNNING, finished_at=None)


@transaction.atomic
def fail(run: Run, cause: Problem, *, announce: bool = True) -> None:
    # The watch may have counted on this run, so it goes back to the last load that was really matched.
    matched = Run.objects.filter(pk=OuterRef("source_run")).values("load")
    Target.objects.filter(pk=run.target_id).update(watched_load=Subquery(matched))
    result = {name: getattr(run, name) for name in SOURCE_FIELDS}
    result |= {"status": Run.Status.FAILED, "failure": stored(cause)}
    if announce:
        end(run, result)
    else:
        leases.finish(run, finished_at=timezone.now(), **result)
