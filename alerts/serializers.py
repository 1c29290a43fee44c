"""A ledger row as the API and exports show it."""

from typing import Any

from rest_framework import serializers

from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Attempt, Notification
from core.projects.endpoints import Serializer


def fact(field: type[serializers.Field[Any, Any, Any, Any]], name: str) -> Any:
    """Null for the kinds that have no such fact."""
    return field(source=f"facts.{name}", read_only=True, allow_null=True)


class AttemptSerializer(Serializer[Attempt]):
    reply = serializers.CharField(source="reply_text", allow_blank=True)

    class Meta:
        model = Attempt
        fields = ["uid", "started_at", "finished_at", "outcome", "reply"]


class AcknowledgementSerializer(Serializer[Acknowledgement]):
    class Meta:
        model = Acknowledgement
        fields = ["uid", "by", "name", "via", "at"]


class NotificationSerializer(Serializer[Notification]):
    error = serializers.CharField(source="error_text", read_only=True)
    next_try_at = serializers.DateTimeField(read_only=True, allow_null=True)
    attempts = AttemptSerializer(many=True, read_only=True)
    job_name = fact(serializers.CharField, "job_name")
    source_name = fact(serializers.CharField, "source_name")
    previous_run = fact(serializers.UUIDField, "previous_run")
    first_scan = fact(serializers.BooleanField, "first_scan")
    new_critical_count = fact(serializers.IntegerField, "new_critical_count")
    new_high_count = fact(serializers.IntegerField, "new_high_count")
    exploited_count = fact(serializers.IntegerField, "exploited_count")
    system = fact(serializers.CharField, "system")
    version = fact(serializers.CharField, "version")
    days_left = fact(serializers.IntegerField, "days_left")
    acknowledged_at = serializers.DateTimeField(
        source="alert.acknowledged_at", read_only=True, allow_null=True
    )
    acknowledgements = AcknowledgementSerializer(
        source="alert.acknowledgements", many=True, read_only=True, allow_null=True
    )
    escalated_at = serializers.DateTimeField(source="alert.escalated_at", read_only=True, allow_null=True)

    class Meta:
        model = Notification
        fields = read_only_fields = [
            "uid",
            "project",
            "kind",
            "stage",
            "recipient_email",
            "recipient_label",
            "result",
            "error",
            "created_at",
            "sent_at",
            "next_try_at",
            "message_id",
            "attempts",
            "original",
            "job_name",
            "source_name",
            "run",
            "previous_run",
            "first_scan",
            "new_critical_count",
            "new_high_count",
            "exploited_count",
            "system",
            "version",
            "days_left",
            "acknowledged_at",
            "acknowledgements",
            "escalated_at",
            "subject",
            "body",
        ]
