"""The scan worker's step. However a run goes wrong, it ends, and it never ends as clean."""

import logging
from contextlib import suppress
from copy import copy
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from core.tenancy.identity import in_tenant
from core.work import leases
from scans.engine import results
from scans.engine.bulk import fetch
from scans.engine.claiming import claim_next
from scans.engine.sources import read_source
from scans.feeds import lookup
from scans.feeds.syncing import want
from scans.matching.ecosystems import ECOSYSTEMS
from scans.models.runs import Run
from scans.models.targets import Target
from scans.problems import Problem, Refusal, gettext_noop
from scans.readers.contents import Component
from scans.wording import stored

log = logging.getLogger(__name__)

MAX_TRIES = 5
NOT_THE_SCANS_FAULT = (leases.LeaseLost, *leases.OUTAGES)
GAVE_UP = Problem(gettext_noop("It was interrupted %(tries)s times, and was given up."), {"tries": MAX_TRIES})
BROKE = gettext_noop("It stopped on an unexpected error (%(error)s). The server's log has the details.")


def run_next() -> bool:
    if run := claim_next():
        work_on(run)
    return run is not None


def work_on(run: Run) -> None:
    with in_tenant(run.tenant_id), leases.holding(run):
        try:
            carry_out(run)
        except leases.LeaseLost:
            log.warning("Another worker has taken over scan %s.", run.pk)
        except leases.OUTAGES as error:
            log.warning("Scan %s lost the database, and will be tried again: %s", run.pk, error)
            with suppress(*NOT_THE_SCANS_FAULT):  # then its lease expires
                leases.postpone(run, timezone.now() + timedelta(seconds=settings.SWEEP_SECONDS))


def carry_out(run: Run) -> None:
    # Each step works on a copy, so that one that is rolled back leaves nothing behind in memory either.
    attempt = copy(run)
    try:
        if run.tries > MAX_TRIES:
            return give_up(attempt, GAVE_UP)
        if not attempt.inventory_id:  # otherwise an earlier try has committed its findings
            scan(attempt)
        if attempt.lease:
            propose_fixes(attempt)
    except NOT_THE_SCANS_FAULT:
        raise
    except Exception as error:
        log.exception("Scan %s broke.", run.pk)
        if current := Run.objects.filter(pk=run.pk, lease=run.lease).first():
            give_up(current, Problem(BROKE, {"error": type(error).__name__}))


def scan(run: Run) -> None:
    run.target = fetch(Target, run.target_id, tenant_id=run.tenant_id)
    if run.target.source_run_id:
        run.target.source_run = fetch(Run, run.target.source_run_id, tenant_id=run.tenant_id)
    run.load = lookup.current_load()
    try:
        source = read_source(run)
    except Refusal as refusal:
        return results.fail(run, refusal.problem)
    components = source.components()
    if not run.inventory_id:
        want(ecosystems_of(components))
    run.advisories_at = advisories_date(components)
    return results.commit(run, source, lookup.match(components))


def ecosystems_of(components: list[Component]) -> set[str]:
    return {ECOSYSTEMS[kind] for kind in {each.type for each in components} & ECOSYSTEMS.keys()}


def advisories_date(components: list[Component]) -> datetime | None:
    """That of the oldest feed that they are matched against."""
    used = ecosystems_of(components)
    return min((date for name, date in lookup.loaded_ecosystems().items() if name in used), default=None)


def propose_fixes(run: Run) -> None:
    from scans.fixes.proposing import propose  # most runs need none of its imports

    try:
        leases.renew(run)
        propose(run)
    except Refusal as refusal:
        return end_committed(run, refusal.problem)
    return end_committed(run)


def end_committed(run: Run, cause: Problem | None = None) -> None:
    """Its findings and alerts stand, whatever became of its fixes."""
    leases.finish(run, status=Run.Status.DONE, finished_at=timezone.now(), failure=cause and stored(cause))


def give_up(run: Run, cause: Problem) -> None:
    if run.inventory_id:
        return end_committed(run, cause)
    try:
        return results.fail(copy(run), cause)
    except NOT_THE_SCANS_FAULT:
        raise
    except Exception:
        log.exception("The failure of scan %s could not be announced.", run.pk)
        return results.fail(run, cause, announce=False)
