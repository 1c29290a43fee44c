from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from core.projects.endpoints import ReadEndpoint, Serializer, UidField, route
from recurrence.evidence import download, remove_evidence
from recurrence.models.evidence import Evidence

JOINED = ("round__job", "supersedes", "superseded_by")


class EvidenceSerializer(Serializer[Evidence]):
    job = UidField(source="round.job", read_only=True)
    round = serializers.IntegerField(source="round.number")
    superseded_by = UidField(read_only=True, allow_null=True)
    url = serializers.CharField(allow_blank=True)

    class Meta:
        model = Evidence
        fields = [
            *("uid", "job", "round", "kind", "file_name", "sha256", "size", "url", "note"),
            *("supersedes", "superseded_by", "added_by", "created_at", "sealed"),
        ]


class InRoundSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField(
        source="number", required=False, help_text="Refuse unless the job is still in this round."
    )


class NewEvidenceSerializer(InRoundSerializer):
    file = serializers.FileField(required=False, use_url=False)
    url = serializers.CharField(required=False, allow_blank=True)
    note = serializers.CharField(required=False, allow_blank=True)
    supersedes = UidField(queryset=Evidence.objects.all(), required=False, allow_null=True)


@route("evidence")
class EvidenceEndpoint(mixins.DestroyModelMixin, ReadEndpoint[Evidence]):
    """Add evidence through its job. Once it is sealed it can be superseded, and no longer deleted."""

    queryset = Evidence.objects.select_related(*JOINED)
    serializer_class = EvidenceSerializer
    filterset_fields = ["round", "round__job", "kind"]
    ordering_fields = ["created_at"]
    search_fields = ["file_name", "note", "url"]

    def perform_destroy(self, instance: Evidence) -> None:
        remove_evidence(instance)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def file(self, request: Request, uid: str) -> FileResponse:
        return download(self.get_object())
