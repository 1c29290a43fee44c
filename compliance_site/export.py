"""Whole lists with the API's fields, read a page at a time."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.module_loading import import_string

ENDPOINTS = {
    "jobs": "recurrence.api.jobs.JobEndpoint",
    "rounds": "recurrence.api.rounds.RoundEndpoint",
    "notifications": "alerts.api.notifications.NotificationEndpoint",
    "runs": "scans.api.runs.RunEndpoint",
    "findings": "scans.api.findings.FindingEndpoint",
    "schedules": "recurrence.api.schedules.ScheduleEndpoint",
    "batches": "recurrence.api.batches.BatchEndpoint",
    "cases": "alerts.api.cases.CaseEndpoint",
}
PAGE = 500


def columns(kind: str) -> list[str]:
    fields = import_string(ENDPOINTS[kind]).serializer_class().fields
    return [name for name, field in fields.items() if not field.write_only]


def records(kind: str, among: QuerySet[Any] | None = None) -> Iterator[dict[str, Any]]:
    endpoint = import_string(ENDPOINTS[kind])
    serializer = endpoint.serializer_class(many=True)
    rows = endpoint.queryset if among is None else endpoint.queryset.filter(pk__in=among.values("pk"))
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk")[:PAGE]):
        yield from serializer.to_representation(page)
        last = page[-1].pk


def table(kind: str, among: QuerySet[Any] | None = None) -> Iterator[list[Any]]:
    yield (names := columns(kind))
    for record in records(kind, among):
        yield [record.get(name) for name in names]
