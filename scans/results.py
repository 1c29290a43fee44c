"""How a scan or a target stands, in one word. Only a complete check with nothing open is clean."""

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from scans.models.choices import Severity
from scans.models.runs import Run
from scans.models.targets import Target

UNFINISHED = (Run.Status.PENDING, Run.Status.RUNNING)


class Result(models.TextChoices):
    NEVER = "never_scanned", _("Never scanned")
    WAITING = "waiting", _("Scanning")
    FAILED = "failed", _("Failed")
    OVERTAKEN = "overtaken", _("Overtaken by a newer scan")
    PARTIAL = "partial", _("Partly checked")
    FINDINGS = "findings", _("Has findings")
    CLEAN = "clean", _("No known vulnerabilities")


def counts(run: Run) -> dict[str, int]:
    return {severity: getattr(run, f"{severity}_count") for severity in Severity.values}


def run_result(run: Run) -> Result:
    if run.status != Run.Status.DONE:
        return Result.FAILED if run.status == Run.Status.FAILED else Result.WAITING
    if run.overtaken:
        return Result.OVERTAKEN
    if run.partial or run.unchecked:
        return Result.PARTIAL
    return Result.FINDINGS if any(counts(run).values()) else Result.CLEAN


def with_results(targets: QuerySet[Target]) -> QuerySet[Target]:
    """Fetch what `target_result` needs along with the rows."""
    runs = Run.objects.filter(target=OuterRef("pk"))
    # The watch only matches a source that was read before, so its success mends no unreadable source.
    rematched = Q(trigger=Run.Trigger.ADVISORY)
    mended = Q(pk__lt=OuterRef("last_run")) & (rematched | Q(inventory__isnull=False))
    telling = Q(status=Run.Status.DONE, overtaken=False) & ~rematched | Q(status=Run.Status.FAILED) & (
        ~mended | Q(target__last_run=None)
    )
    newest = runs.filter(telling).order_by("-pk").values("status")[:1]
    return targets.select_related("last_run").annotate(
        newest_status=Subquery(newest), scanning=Exists(runs.filter(status__in=UNFINISHED))
    )


def target_result(target: Target) -> Result:
    """Of a row from `with_results`. An old success never hides a later failure."""
    if vars(target)["newest_status"] == Run.Status.FAILED:
        return Result.FAILED
    if target.last_run:
        return run_result(target.last_run)
    return Result.WAITING if vars(target)["scanning"] else Result.NEVER
