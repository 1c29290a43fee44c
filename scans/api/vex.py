from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.endpoints import Endpoint
from core.tenancy.owned import Right
from scans.exports.downloads import vex_file
from scans.models.targets import Target
from scans.triage.importing import Effect, import_vex
from scans.triage.listing import summarise


class VexSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    product = serializers.CharField(
        default="", allow_blank=True, help_text="The document's name for the target."
    )


class StatementSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    product = serializers.CharField(allow_blank=True)
    status = serializers.CharField()
    matched = serializers.BooleanField()
    effect = serializers.ChoiceField(Effect.choices)
    detail = serializers.CharField()


class VexResultSerializer(serializers.Serializer[Any]):
    statements = StatementSerializer(many=True)
    applied = serializers.IntegerField()
    unmatched = StatementSerializer(many=True)


class VexActions(Endpoint[Target]):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True, right=Right.WORK, parser_classes=[MultiPartParser])
    def vex(self, request: Request, uid: str) -> FileResponse:
        """The target's findings and their triage, as OpenVEX."""
        return vex_file(self.get_object())

    @extend_schema(request=VexSerializer, responses=VexResultSerializer)
    @vex.mapping.post
    def import_vex(self, request: Request, uid: str) -> Response:
        """Apply an OpenVEX or CycloneDX VEX document."""
        target = self.get_object()
        form = VexSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        file, product = form.validated_data["file"], form.validated_data["product"]
        outcomes = import_vex(target, name=file.name, stream=file, by=self.member.user, product=product)
        return Response(summarise(outcomes))
