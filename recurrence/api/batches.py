from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.access import require
from core.projects.endpoints import ReadEndpoint, Serializer, UidField, route
from core.tenancy.owned import Right
from recurrence.schedules.report import report_csv
from scans.api.runs import RunEndpoint, RunSerializer
from scans.batches import SUBSETS, add_up, batches_for, right_for, start_batch
from scans.models.batches import Batch
from scans.models.choices import Mode, Threshold
from scans.models.targets import Target


class BatchListSerializer(serializers.ListSerializer[Any]):
    def to_representation(self, data: Any) -> list[Any]:
        assert isinstance(self.child, BatchSerializer)
        return super().to_representation(self.child.with_totals(list(data)))


class BatchSerializer(Serializer[Batch]):
    targets = UidField(many=True, write_only=True, queryset=Target.objects.select_related("project"))
    schedule = serializers.UUIDField(source="firing.schedule.uid", read_only=True, allow_null=True)
    requested_by = serializers.EmailField(source="requested_by.email", read_only=True, allow_null=True)
    status = serializers.ChoiceField(Batch.Status.choices, source="totals.status", read_only=True)
    target_count = serializers.IntegerField(source="totals.target_count", read_only=True)
    pending_count = serializers.IntegerField(source="totals.pending_count", read_only=True)
    finished_count = serializers.IntegerField(source="totals.finished_count", read_only=True)
    completed_count = serializers.IntegerField(source="totals.completed_count", read_only=True)
    failed_count = serializers.IntegerField(source="totals.failed_count", read_only=True)
    partial_count = serializers.IntegerField(source="totals.partial_count", read_only=True)
    fixed_count = serializers.IntegerField(source="totals.fixed_count", read_only=True)
    success_rate = serializers.FloatField(source="totals.success_rate", read_only=True, allow_null=True)
    findings = serializers.DictField(
        source="totals.findings", child=serializers.IntegerField(), read_only=True
    )

    class Meta:
        model = Batch
        list_serializer_class = BatchListSerializer
        exclude = ["id", "tenant", "runs"]
        read_only_fields = ["source", "name", "created_at"]

    def with_totals(self, batches: list[Batch]) -> list[Batch]:
        for batch, totals in add_up(batches, self.member if "request" in self.context else None).items():
            batch.totals = totals  # type: ignore[attr-defined]
        return batches

    def to_representation(self, instance: Batch) -> dict[str, Any]:
        return super().to_representation(instance if self.parent else self.with_totals([instance])[0])

    def create(self, validated_data: dict[str, Any]) -> Batch:
        mode = validated_data.get("mode", Mode.REPORT_ONLY)
        for target in validated_data["targets"]:
            require(self.member, right_for(mode), target)
        threshold = validated_data.get("threshold", Threshold.HIGH)
        return start_batch(validated_data["targets"], mode=mode, threshold=threshold, by=self.member.user)


class ShownRuns(serializers.Serializer[Any]):
    only = serializers.ChoiceField(list(SUBSETS), required=False)


@route("batches")
class BatchEndpoint(mixins.CreateModelMixin, ReadEndpoint[Batch]):
    queryset = Batch.objects.select_related("firing__schedule", "requested_by")
    serializer_class = BatchSerializer
    filterset_fields = {"source": ["exact"], "firing__schedule": ["exact"], "created_at": ["gte", "lte"]}
    search_fields = ["name"]
    ordering_fields = ["created_at"]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.right = Right.WORK if self.action == "create" else None
        super().initial(request, *args, **kwargs)

    def seen(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = super().seen(rows)
        return batches_for(rows, self.member) if rows.model is Batch and not rows.query.is_empty() else rows

    @extend_schema(parameters=[ShownRuns], responses=RunSerializer(many=True), filters=False)
    @action(detail=True)
    def runs(self, request: Request, uid: str) -> Response:
        shown = ShownRuns(data=request.query_params)
        shown.is_valid(raise_exception=True)
        runs = self.seen(RunEndpoint.queryset.filter(batches=self.get_object())).order_by("pk")
        if only := shown.validated_data.get("only"):
            runs = runs.filter(SUBSETS[only])
        page = self.paginate_queryset(runs)
        return self.get_paginated_response(RunSerializer(page, many=True, context={"request": request}).data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(detail=True)
    def csv(self, request: Request, uid: str) -> HttpResponse:
        return report_csv(self.get_object(), self.member)
