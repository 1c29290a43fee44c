from core.tenancy.identity import system
from scans.models import Run
from scans.queueing import queue_run
from scans.watch import queue_touched
from tests.scans.builders import run_all

OLD, NEW, OTHER = "pkg:pypi/flask@1.0", "pkg:pypi/flask@2.0", "pkg:pypi/click@8.0"


def rescan(target, **options):
    run = queue_run(target, **{"trigger": "manual", **options})
    run_all()
    run.refresh_from_db()
    return run


def tick():
    """The runs that the watch queues, once they have ended."""
    with system("tick"):
        queue_touched()
    queued = list(Run.objects.filter(status="pending").values_list("pk", flat=True))
    run_all()
    return list(Run.objects.filter(pk__in=queued).order_by("target"))


def states(target):
    return list(target.findings.order_by("pk").values_list("state", flat=True))


def events(run):
    return sorted(run.events.values_list("kind", flat=True))
