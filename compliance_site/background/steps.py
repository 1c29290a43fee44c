"""Every background entry point, with the identity that it runs under and its limits.

Steps of the tick and the sweep only write rows, across tenants. A worker claims a row across tenants, then
handles it inside that row's tenant. Paths are imported on first use, to keep commands quick to start.
"""

from typing import NamedTuple

from django.conf import settings

from core.tenancy.identity import Duty
from core.work.queues import Queue


class Step(NamedTuple):
    path: str
    identity: Duty
    limits: str


class Worker(NamedTuple):
    path: str
    threads: int  # in one process
    limits: str


WATCH = "scans.watch.queue_touched"
CLOSE_BATCHES = "recurrence.schedules.closing.close_batches"

STEPS = [
    Step("scans.feeds.syncing.queue_due", "tick", "each feed once an hour"),
    Step("recurrence.advancing.advance_due_jobs", "tick", "in chunks, oldest first, within a time budget"),
    Step("recurrence.nudging.nudge", "tick", "one message per round, stage and person"),
    Step(WATCH, "tick", "one waiting run per target"),
    Step("support_end.stages.announce_stages", "tick", "one message per stage and person"),
    Step(WATCH, "sweep", "as in the tick, so that a new advisory does not wait for it"),
    Step(CLOSE_BATCHES, "sweep", "one summary per batch and person"),
    Step("recurrence.schedules.firing.fire_due", "sweep", "one batch per firing, behind its guards"),
    Step("alerts.delivery.revive_unconfigured", "sweep", "rows of the last 30 days"),
    Step("alerts.briefing.brief_new_recipients", "sweep", "one summary per target and address"),
    Step("alerts.escalation.escalate", "sweep", "once per alert"),
    Step("alerts.cases.reminding.remind", "sweep", "one message per deadline, urgency and person"),
    Step("compliance_site.proof.sealing.seal", "sweep", "in chunks, within a time budget"),
]

WORKERS: dict[Queue, Worker] = {
    "feeds": Worker("scans.feeds.syncing.sync_next", 1, "a lease per feed; time-outs on each download"),
    "scans": Worker(
        "scans.running.run_next", 2, "a lease per run; caps per tenant; limits on files and tools"
    ),
    "mail": Worker(
        "alerts.delivery.deliver_next",
        settings.EMAIL_CONNECTIONS,
        "a lease per message; back-off for 24 hours",
    ),
}

# The Celery tasks. Their messages carry no identity and no data.
TASKS = {
    "duecourse.tick": "runs the tick's steps, then sends the heartbeat",
    "duecourse.sweep": "runs the sweep's steps, then wakes each queue",
    "duecourse.work": "runs one queue's worker until the queue is empty",
}

# Every other module that works across tenants.
ACROSS_TENANTS = [
    Step("core.work.leases", "claim", "takes and renews leases"),
    Step("alerts.turns", "claim", "picks the next message, by priority and tenant"),
    Step("scans.engine.claiming", "claim", "picks the next run, within each tenant's cap"),
    Step("scans.feeds.syncing", "claim", "feeds belong to no tenant"),
    Step("core.tenancy.middleware", "credential", "a key or a session to its membership"),
    Step("core.tenancy.membership", "credential", "one user's own memberships"),
    Step("core.tenancy.invitations", "credential", "the invitations to one address"),
    Step("recurrence.calendar", "credential", "a calendar's secret to its membership"),
    Step("compliance_site.operations.health", "health", "counts only"),
    Step("compliance_site.operations.metrics", "health", "counts and ages only"),
    Step("compliance_site.first_admin", "command", "only while nobody can sign in"),
    Step("core.management.commands.migrate", "command", "data migrations"),
    Step("compliance_site.operations.backups.writing", "command", "reads only"),
    Step("compliance_site.operations.backups.restoring", "command", "an empty installation only"),
    Step("compliance_site.operations.retention", "command", "stops if it cannot see the rows"),
]
