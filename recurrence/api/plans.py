"""A job as the API reads and writes it."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from core.projects.endpoints import MemberField, Serializer
from recurrence.jobs import save_job
from recurrence.models.jobs import Job
from recurrence.questionnaires import asked
from recurrence.repeating import recurrence_of
from recurrence.summary import next_dates, nothing_to_scan, summary
from scans.recipient_fields import RecipientSerializer
from scans.recipients import listed


class RecurrenceSerializer(serializers.Serializer[Any]):
    """What is left out stays as it is. The rules judge the values, so that each refusal has its own code."""

    unit = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text="A code from frequencies/."
    )
    interval = serializers.IntegerField(required=False)
    starts_at = serializers.CharField(
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="ISO 8601; with no offset, in the job's zone.",
    )
    time_zone = serializers.CharField(required=False, allow_blank=True, help_text="By default, the tenant's.")
    auto_execute = serializers.BooleanField(required=False)
    alert_recipients = RecipientSerializer(many=True, required=False)

    def get_attribute(self, instance: Job) -> dict[str, Any] | None:
        recurrence = recurrence_of(instance)
        return recurrence and recurrence | {"alert_recipients": recipients_of(instance)}


def recipients_of(job: Job) -> list[dict[str, str]]:
    return listed(job.target) if job.target else []


class ComputedList(serializers.ListField):
    """Written as a list of `child`, and read through a function of the job."""

    def __init__(self, *, read: Callable[[Job], list[Any]], **kwargs: Any) -> None:
        self.read = read
        super().__init__(required=False, **kwargs)

    def get_attribute(self, instance: Job) -> list[Any]:
        return self.read(instance)


class JobSerializer(Serializer[Job]):
    assignees = ComputedList(child=MemberField(), read=lambda job: [one.user for one in job.assignees.all()])
    questions = ComputedList(
        child=serializers.CharField(max_length=2000), read=lambda job: list(map(str, asked(job)))
    )
    alert_recipients = ComputedList(child=RecipientSerializer(), read=recipients_of)
    recurrence = RecurrenceSerializer(required=False, allow_null=True)
    round = serializers.IntegerField(read_only=True)
    summary = serializers.SerializerMethodField()
    next_dates = ComputedList(child=serializers.DateTimeField(), read=next_dates, read_only=True)
    nothing_to_scan = serializers.SerializerMethodField(
        help_text="Auto-execute is on, and the target has no source."
    )

    class Meta:
        model = Job
        fields = [
            *("uid", "key", "name", "project", "audit", "kind", "description", "target", "upstream"),
            *(
                "assignees",
                "hours_allowed",
                "completes_itself",
                "questions",
                "alert_recipients",
                "recurrence",
            ),
            *("status", "run_count", "round", "next_due_at", "last_run_at", "overdue_at", "error"),
            *("summary", "next_dates", "nothing_to_scan", "created_at"),
        ]
        extra_kwargs: dict[str, Any] = {"target": {"validators": []}}

    def get_summary(self, job: Job) -> str:
        return summary(job)

    def get_nothing_to_scan(self, job: Job) -> bool:
        return nothing_to_scan(job)

    def store(self, row: Job, /, **others: Any) -> None:
        recipients = others.pop("alert_recipients", None)
        save_job(row, by=self.member.user, recipients=recipients, **others)
