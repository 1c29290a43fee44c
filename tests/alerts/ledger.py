from datetime import timedelta
from uuid import uuid4

import time_machine
from django.utils import timezone

from alerts.addresses import Address
from alerts.delivery import deliver_next
from alerts.ledger import record
from alerts.models.ledger import Kind, Notification


def owe(project, email="engineer@example.com", kind=Kind.TEST, facts=None, **address):
    occurrence = f"test:{uuid4()}"
    to = [Address(email, "Engineer", **address)]
    facts = {"by": "Admin"} if facts is None else facts
    record(
        kind, tenant=project.tenant, project=project, occurrence=occurrence, stage="once", to=to, facts=facts
    )
    return Notification.objects.get(occurrence=occurrence)


def deliver(*rows):
    """Send all that is due, and reload the given rows."""
    while deliver_next():
        pass
    for row in rows:
        row.refresh_from_db()


def outcomes(row):
    return [attempt.outcome for attempt in row.attempts.all()]


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))
