"""A run's fixes, and in fix-and-pr mode their pull request. Doing it twice is the same as doing it once."""

from collections.abc import Sequence

from django.db import transaction

from scans.external import git
from scans.external.sources import open_upload
from scans.fixes.planning import plan
from scans.fixes.pull_requests import offer
from scans.models.choices import Mode, severities_at
from scans.models.findings import Finding, untriaged
from scans.models.fixes import Fix
from scans.models.runs import Run
from scans.severity import RANK


def propose(run: Run) -> None:
    """Raises Refusal if the source, the push or the pull request fails. Fixes found by then are kept."""
    target = run.target
    severities = severities_at(run.threshold)
    at_least = min(severities, key=RANK.__getitem__)
    wanted = target.findings.filter(
        untriaged(), state=Finding.State.OPEN, severity__in=severities, notice=False
    )
    findings = list(wanted.exclude(package="").order_by("pk"))
    if not findings:
        _store(run, [])
    elif run.upload:
        with open_upload(run.upload) as source:
            _store(run, plan(findings, at_least, run.upload.name, source))
    else:
        with git.connect(target.git_url, target.credential) as repository:
            head = repository.fetch(target.git_branch)
            with repository.archive(head.commit) as source:
                fixes = plan(findings, at_least, target.git_url, source)
            _store(run, fixes)
            if run.mode == Mode.FIX_AND_PR and any(fix.patch for fix in fixes):
                run.pull_request_url = offer(target, repository, head, fixes)
                Run.objects.filter(pk=run.pk).update(pull_request_url=run.pull_request_url)


@transaction.atomic
def _store(run: Run, fixes: Sequence[Fix]) -> None:
    # The lock keeps a worker that outlived its lease from doubling the rows.
    Run.objects.select_for_update().only("pk").get(pk=run.pk)
    Fix.objects.filter(run=run).delete()
    for fix in fixes:
        fix.run = run
    Fix.objects.bulk_create(fixes, batch_size=500)
