"""Prometheus metrics. They are read from the database, so any web process gives the same answer."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

from django.db.models import Count, Min, Q
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from alerts.models.ledger import Attempt, Notification
from compliance_site.operations.health import troubles
from core.tenancy.identity import system
from core.work.pulses import Pulse
from recurrence.models.jobs import Job
from scans.models.feeds import Feed
from scans.models.runs import Run

LATEST_ATTEMPTS = 50_000


def gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"duecourse_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def age(moment: datetime | None) -> float:
    return (timezone.now() - moment).total_seconds() if moment else 0


def queues() -> Iterator[GaugeMetricFamily]:
    now = timezone.now()
    owed = {
        name: model.objects.filter(available_at__isnull=False).aggregate(
            depth=Count("*"), oldest=Min("available_at", filter=Q(available_at__lte=now))
        )
        for name, model in (("scans", Run), ("mail", Notification), ("feeds", Feed))
    }
    due = Job.objects.filter(next_due_at__lte=now, error="")
    owed["jobs"] = due.aggregate(depth=Count("*"), oldest=Min("next_due_at"))
    depths = {name: queue["depth"] for name, queue in owed.items()}
    ages = {name: age(queue["oldest"]) for name, queue in owed.items()}
    yield gauge("queue_depth", "Rows that are waiting, backing off or being worked on.", "queue", depths)
    yield gauge("queue_age_seconds", "How long the oldest row has been ready to be taken.", "queue", ages)


def clock() -> Iterator[GaugeMetricFamily]:
    pulses = list(Pulse.objects.all())
    durations = {pulse.name: pulse.seconds for pulse in pulses}
    lags = {pulse.name: age(pulse.finished_at) for pulse in pulses}
    yield gauge("tick_duration_seconds", "How long the last tick or sweep took.", "duty", durations)
    yield gauge("tick_lag_seconds", "Time since the last tick or sweep ended.", "duty", lags)


def deliveries() -> GaugeMetricFamily:
    # Attempts have no index on their time. Their ids rise with it, which keeps this off the old ones.
    newest = Attempt.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    recent = Attempt.objects.filter(
        pk__gt=newest - LATEST_ATTEMPTS, finished_at__gt=timezone.now() - timedelta(hours=1)
    )
    counts = dict.fromkeys(Attempt.Outcome.values, 0)
    counts.update(recent.order_by().values_list("outcome").annotate(Count("pk")))
    return gauge("deliveries_last_hour", "Delivery attempts that ended in the last hour.", "outcome", counts)


def feeds() -> GaugeMetricFamily:
    dates = Feed.objects.filter(as_of__isnull=False).values_list("name", "as_of")
    ages = {name: age(date) for name, date in dates}
    return gauge("feed_age_seconds", "The age of each advisory feed's data.", "feed", ages)


class Metrics(Collector):
    def collect(self) -> list[GaugeMetricFamily]:
        found = {trouble.code: 1 for trouble in troubles()}
        with system("health"):
            return [
                *queues(),
                *clock(),
                deliveries(),
                feeds(),
                gauge("trouble", "One series for each thing that needs attention.", "code", found),
            ]
