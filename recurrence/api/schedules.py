from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.models import Project
from core.projects.endpoints import MemberField, Serializer, UidField, WriteEndpoint, route
from recurrence.models.schedules import LONGEST_INTERVAL, Firing, Schedule, with_last_result
from recurrence.schedules.firing import run_now
from recurrence.schedules.saving import save_schedule
from recurrence.schedules.wording import Preview, preview
from scans.models.targets import Target


class SelectorSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(Schedule.Selector.choices, source="selector")
    project = UidField(source="scope", queryset=Project.objects.all(), required=False, allow_null=True)
    tag = serializers.CharField(max_length=100, required=False, allow_blank=True)
    targets = UidField(many=True, queryset=Target.objects.all(), required=False)


class IntervalSerializer(serializers.Serializer[Any]):
    value = serializers.IntegerField(min_value=0, max_value=LONGEST_INTERVAL)
    unit = serializers.ChoiceField(Schedule.Span.choices)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A PATCH makes every field optional, but a number means nothing without its unit.
        for name in self.fields.keys() - attrs.keys():
            raise serializers.ValidationError({name: self.error_messages["required"]}, "required")
        return attrs


class ScheduleSerializer(Serializer[Schedule]):
    selector = SelectorSerializer(source="*")
    min_interval = IntervalSerializer(required=False)
    tool_intervals = serializers.DictField(child=IntervalSerializer(), required=False)
    notify = MemberField(many=True, required=False, source="recipients")
    rule = serializers.SerializerMethodField()
    last_result = serializers.ChoiceField(Firing.Result.choices, read_only=True, allow_null=True)

    class Meta:
        model = Schedule
        exclude = ["id", "tenant", "scope", "tag", "targets", "interval_value", "interval_unit"]

    def get_rule(self, schedule: Schedule) -> Preview:
        return preview(schedule.cron, schedule.time_zone)

    def store(self, row: Schedule, /, **others: Any) -> None:
        if interval := others.get("min_interval"):
            row.interval_value, row.interval_unit = interval["value"], interval["unit"]
        save_schedule(row, targets=others.get("targets"), notify=others.get("recipients"))


class FiringSerializer(Serializer[Firing]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Firing
        fields = ["uid", "due_at", "fired_at", "forced", "result", "error", "left_out", "batch"]

    def get_error(self, firing: Firing) -> str:
        return gettext(firing.error)


class TriggerSerializer(serializers.Serializer[Any]):
    force = serializers.BooleanField(default=False, help_text="Pass every guard.")


@route("schedules")
class ScheduleEndpoint(WriteEndpoint[Schedule]):
    queryset = with_last_result(
        Schedule.objects.select_related("scope").prefetch_related("targets", "notify__user")
    )
    serializer_class = ScheduleSerializer
    filterset_fields = ["key", "enabled", "mode"]
    search_fields = ["key", "name"]
    ordering_fields = ["name", "next_run_at", "last_run_at"]

    @extend_schema(request=TriggerSerializer, responses={200: FiringSerializer, 202: FiringSerializer})
    @action(detail=True, methods=["post"])
    def trigger(self, request: Request, uid: str) -> Response:
        """Run it now: 202 with its batch, or 200 with the guard that skipped it."""
        schedule = self.get_object()
        asked = TriggerSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        firing = run_now(schedule, force=asked.validated_data["force"], by=self.member.user)
        return Response(
            FiringSerializer(firing).data, status.HTTP_202_ACCEPTED if firing.batch else status.HTTP_200_OK
        )

    @extend_schema(responses=FiringSerializer(many=True), filters=False)
    @action(detail=True)
    def history(self, request: Request, uid: str) -> Response:
        firings: Any = self.get_object().firings.select_related("batch").order_by("-pk")
        return self.get_paginated_response(FiringSerializer(self.paginate_queryset(firings), many=True).data)
