from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from alerts import records
from alerts.acknowledging import acknowledge
from alerts.addresses import address_of
from alerts.channels import send_test
from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Notification
from alerts.retrying import requeue, resend, retry
from alerts.serializers import NotificationSerializer
from core.models import Project
from core.projects.access import visible
from core.projects.endpoints import Endpoint, route
from core.projects.listing import FilterSet, Pages
from core.tenancy.owned import Right


class NotificationFilters(FilterSet):
    since = filters.IsoDateTimeFilter("created_at", "gte")
    until = filters.IsoDateTimeFilter("created_at", "lt")
    recipient_email = filters.CharFilter(method=lambda rows, name, value: rows.filter(address=value.lower()))
    include_reminders = filters.BooleanFilter(
        method=lambda rows, name, value: rows,
        help_text="Job reminders are left out unless this or `kind` is given.",
    )

    class Meta:
        model = Notification
        fields = ["result", "kind", "project", "run"]

    def filter_queryset(self, queryset: records.Rows) -> records.Rows:
        asked = self.form.cleaned_data
        everything = asked["include_reminders"] and not asked["kind"]
        rows = queryset if everything else records.of_kind(queryset, asked["kind"])
        return super().filter_queryset(rows)  # type: ignore[no-any-return]


class CountedPages(Pages):
    """Adds the counts of all, sent and failed, under every filter but `result`."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        asked = request.query_params.copy()
        asked.pop("result", None)
        self.counts = records.counts(NotificationFilters(asked, view.get_queryset()).qs)
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["counts"] = self.counts
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        numbers = {name: {"type": "integer"} for name in records.Counts.__annotations__}
        paged["properties"]["counts"] = {"type": "object", "properties": numbers}
        return paged


class ResendSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)


class RetryManySerializer(serializers.Serializer[Any]):
    notifications = serializers.ListField(
        child=serializers.UUIDField(), min_length=1, max_length=1000, write_only=True
    )
    retried = serializers.IntegerField(read_only=True)


class Records(mixins.ListModelMixin, Endpoint[Notification]):
    queryset = (
        Notification.objects.select_related("project", "run", "alert", "original")
        .defer("html", "alert__finding_ids", "alert__facts", "original__body", "original__html")
        .prefetch_related("attempts", "alert__acknowledgements")
    )
    serializer_class = NotificationSerializer
    filterset_class = NotificationFilters
    pagination_class = CountedPages
    ordering = ["-created_at", "-id"]
    ordering_fields = ["created_at"]


@route("projects/(?P<project_uid>[0-9a-f-]{36})/alert-notifications")
@extend_schema(parameters=[OpenApiParameter("project_uid", UUID, OpenApiParameter.PATH)])
class ProjectNotificationEndpoint(Records):
    @cached_property
    def project(self) -> Project:
        return get_object_or_404(visible(Project.objects.all(), self.member), uid=self.kwargs["project_uid"])

    def get_queryset(self) -> QuerySet[Notification]:
        rows = super().get_queryset()
        return rows if getattr(self, "swagger_fake_view", False) else rows.filter(project=self.project)


@route("notifications")
class NotificationEndpoint(mixins.RetrieveModelMixin, Records):
    def filter_queryset(self, queryset: Any) -> Any:
        return queryset if self.detail else super().filter_queryset(queryset)

    def show(self, row: Notification, code: int = status.HTTP_200_OK) -> Response:
        return Response(NotificationSerializer(self.get_queryset().get(pk=row.pk)).data, code)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, uid: str) -> Response:
        """Try a failed or waiting message now."""
        retry(row := self.get_object())
        return self.show(row)

    @extend_schema(
        operation_id="v1_notifications_retry_many", request=RetryManySerializer, responses=RetryManySerializer
    )
    @action(detail=False, methods=["post"], url_path="retry", right=Right.PLAN)
    def retry_many(self, request: Request) -> Response:
        """Retry those of the given messages that failed or wait, in projects that you manage."""
        asked = RetryManySerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        rows = Notification.objects.filter(uid__in=asked.validated_data["notifications"])
        return Response({"retried": requeue(visible(rows, self.member, Right.PLAN))})

    @extend_schema(request=ResendSerializer, responses={201: NotificationSerializer})
    @action(detail=True, methods=["post"])
    def resend(self, request: Request, uid: str) -> Response:
        """Send a failed mail to a corrected address, as a new record that links to this one."""
        row, asked = self.get_object(), ResendSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        return self.show(resend(row, to=asked.validated_data["email"]), status.HTTP_201_CREATED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], right=Right.WORK)
    def acknowledge(self, request: Request, uid: str) -> Response:
        """Acknowledge a finding alert in your own name."""
        acknowledge(row := self.get_object(), by=address_of(self.member.user), via=Acknowledgement.Via.API)
        return self.show(row)

    @extend_schema(request=None, responses={201: NotificationSerializer})
    @action(detail=False, methods=["post"], right=Right.ADMIN)
    def test(self, request: Request) -> Response:
        """Send yourself a test mail."""
        return self.show(send_test(address_of(self.member.user), by=self.member), status.HTTP_201_CREATED)
