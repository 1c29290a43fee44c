from alerts.briefing import brief_new_recipients
from alerts.escalation import escalate
from alerts.models.ledger import Notification
from core.tenancy.identity import system
from scans.watch import queue_touched
from tests.scans.builders import run_all, sbom, scan


def packages(*names):
    """An SBOM of PyPI packages, at version 1.0 unless one is given."""
    return sbom(*(f"pkg:pypi/{name if '@' in name else f'{name}@1.0'}" for name in names))


def ship(target, *names):
    return scan(target, packages(*names))


def watch():
    with system("tick"):
        queue_touched()
    run_all()


def sweep():
    with system("sweep"):
        brief_new_recipients()
        escalate()


def rows(**filters):
    return list(Notification.objects.filter(**filters).order_by("pk"))


def told(**filters):
    return [row.recipient_email.partition("@")[0] for row in rows(**filters)]


def reasons():
    """Per ledger row, why each of its findings is in it."""
    return [[finding["reason"] for finding in row.facts["worst"]] for row in rows()]
