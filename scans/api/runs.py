from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.endpoints import MemberField, ReadEndpoint, Serializer, UidField, route
from scans.api.paging import paged
from scans.exports import downloads
from scans.models.fixes import Fix
from scans.models.runs import Run
from scans.results import Result, counts, run_result
from scans.wording import say


class RunSerializer(Serializer[Run]):
    project = UidField(source="target.project", read_only=True)
    target_key = serializers.CharField(source="target.key", read_only=True)
    requested_by = MemberField(read_only=True, allow_null=True)
    sha256 = serializers.CharField(source="upload.sha256", read_only=True, allow_null=True)
    automatic = serializers.BooleanField(read_only=True)
    error = serializers.CharField(read_only=True)
    pull_request_url = serializers.CharField(read_only=True, help_text="Empty when there is none.")
    result = serializers.SerializerMethodField()
    problems = serializers.SerializerMethodField()
    open_findings = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = read_only_fields = (
            *("uid", "project", "target", "target_key", "status", "result", "error"),
            *("trigger", "automatic", "requested_by", "mode", "threshold", "tool"),
            *("source_name", "sha256", "commit", "created_at", "started_at", "finished_at"),
            *("previous", "overtaken", "advisories_at", "checked", "unchecked", "partial", "problems"),
            *("open_findings", "pull_request_url"),
        )

    @extend_schema_field(serializers.ChoiceField(Result.choices))
    def get_result(self, run: Run) -> str:
        return run_result(run).value

    def get_problems(self, run: Run) -> list[str]:
        return [say(problem) for problem in run.problems]

    def get_open_findings(self, run: Run) -> dict[str, int] | None:
        return counts(run) if run.status == Run.Status.DONE else None


class FixSerializer(Serializer[Fix]):
    ids = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Fix
        fields = ("path", "package", "version", "upgrade", "ids", "patch", "command", "fixed_count")


@route("runs")
class RunEndpoint(ReadEndpoint[Run]):
    queryset = Run.objects.select_related("target__project", "upload", "requested_by", "previous")
    serializer_class = RunSerializer
    filterset_fields = ["target", "status", "trigger", "partial"]
    ordering_fields = ["created_at", "finished_at"]
    search_fields = ["source_name", "target__name"]

    @extend_schema(responses={(200, "application/vnd.cyclonedx+json"): OpenApiTypes.OBJECT})
    @action(detail=True)
    def components(self, request: Request, uid: str) -> FileResponse:
        """The components that the run listed, as CycloneDX."""
        return downloads.components_file(self.get_object())

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def upload(self, request: Request, uid: str) -> FileResponse:
        """The file that was scanned, byte for byte."""
        return downloads.upload_file(self.get_object())

    @extend_schema(responses={(200, "text/x-diff"): OpenApiTypes.BINARY})
    @action(detail=True, url_path="patch")
    def patch_file(self, request: Request, uid: str) -> FileResponse:
        """All the run's patches, for `git apply`."""
        return downloads.patch_file(self.get_object())

    @extend_schema(responses=FixSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def fixes(self, request: Request, uid: str) -> Response:
        return paged(self, self.get_object().fixes.all(), FixSerializer)
