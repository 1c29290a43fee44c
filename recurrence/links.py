"""What a job may point to."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from recurrence.models.jobs import Job


def in_a_cycle(job: Job) -> bool:
    seen, step = {job.pk}, job.upstream_id
    while step is not None and step not in seen:
        seen.add(step)
        step = Job.objects.values_list("upstream", flat=True).get(pk=step)
    return step is not None


def faults(job: Job) -> Iterator[tuple[str, str]]:
    for name in ("audit", "target", "upstream"):
        if (linked := getattr(job, name)) and linked.project_id != job.project_id:
            yield name, _("“%(name)s” belongs to another project.") % {"name": linked}
    if job.target_id and (other := Job.objects.filter(target=job.target_id).exclude(pk=job.pk).first()):
        yield "target", _("The job “%(name)s” already has this target.") % {"name": other}
    if job.kind == Job.Kind.SCAN and not job.target_id:
        yield "target", _("A scan job needs a target.")
    if job.completes_itself and job.kind != Job.Kind.SCAN:
        yield "completes_itself", _("Only a scan job can complete itself.")
    if job.pk and in_a_cycle(job):
        yield "upstream", _("A job cannot wait for itself, even through other jobs.")


def check_links(job: Job) -> None:
    if errors := {name: ValidationError(cause, "invalid") for name, cause in faults(job)}:
        raise ValidationError(errors)
