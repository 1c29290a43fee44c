from typing import Any

from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.endpoints import Serializer, UidField, WriteEndpoint, route
from core.projects.listing import FilterSet
from core.tenancy.owned import Right
from scans.api.paging import paged
from scans.api.runs import RunEndpoint, RunSerializer
from scans.api.vex import VexActions
from scans.models.runs import Run
from scans.models.targets import Target
from scans.queueing import queue_run
from scans.recipient_fields import RecipientSerializer
from scans.recipients import listed
from scans.results import Result, target_result, with_results
from scans.targets import save_target
from scans.uploads import store_upload


class TagsField(serializers.ListField):
    child = serializers.CharField()

    def get_attribute(self, instance: Target) -> list[str]:
        return sorted(tag.name for tag in instance.tags.all())


class RecipientListField(serializers.ListField):
    child = RecipientSerializer()

    def get_attribute(self, instance: Target) -> list[dict[str, str]]:
        return listed(instance)


class TargetSerializer(Serializer[Target]):
    tags = TagsField(required=False)
    alert_recipients = RecipientListField(required=False)
    last_run = UidField(read_only=True, allow_null=True, help_text="The last successful run.")
    result = serializers.SerializerMethodField()

    class Meta:
        model = Target
        fields = (
            *("uid", "key", "name", "project", "tags", "tool", "git_url", "git_branch", "credential"),
            *("alert_recipients", "last_run", "result"),
        )

    @extend_schema_field(serializers.ChoiceField(Result.choices))
    def get_result(self, target: Target) -> str:
        return target_result(target).value

    def store(self, row: Target, /, **others: Any) -> None:
        save_target(
            row, by=self.member.user, tags=others.get("tags"), recipients=others.get("alert_recipients")
        )


class ScanSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, help_text="Without one, the latest source is scanned again.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A file under another name must not pass for a request to scan the old source.
        if "file" not in attrs and (self.context["request"].FILES or "file" in self.initial_data):
            raise serializers.ValidationError(
                {"file": self.fields["file"].error_messages["required"]}, "required"
            )
        return attrs


class TargetFilters(FilterSet):
    tag = filters.CharFilter("tags__name", "iexact")

    class Meta:
        model = Target
        fields = ("project", "key", "tool")


@route("targets")
class TargetEndpoint(VexActions, WriteEndpoint[Target]):
    queryset = with_results(Target.objects.select_related("project", "credential")).prefetch_related(
        "tags", "recipients__user", "recipients__party_role"
    )
    serializer_class = TargetSerializer
    filterset_class = TargetFilters
    ordering_fields = ["key", "name"]
    search_fields = ["key", "name", "git_url"]

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = self.get_queryset().get(pk=serializer.save().pk)

    @extend_schema(responses=RunSerializer(many=True))
    @action(detail=True, right=Right.WORK, filter_backends=[])
    def scans(self, request: Request, uid: str) -> Response:
        """The target's runs, newest first."""
        return paged(
            self, RunEndpoint.queryset.filter(target=self.get_object()).order_by("-pk"), RunSerializer
        )

    @extend_schema(request=ScanSerializer, responses={201: RunSerializer})
    @scans.mapping.post
    def scan(self, request: Request, uid: str) -> Response:
        """Upload a file, or scan the latest source again."""
        target = self.get_object()
        form = ScanSerializer(data=request.data, context={"request": request})
        form.is_valid(raise_exception=True)
        if file := form.validated_data.get("file"):
            run = store_upload(target, name=file.name, stream=file, by=self.member.user)
        else:
            run = queue_run(target, trigger=Run.Trigger.MANUAL, by=self.member.user)
        return Response(RunSerializer(run).data, status.HTTP_201_CREATED)
