from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.tenancy.middleware import member_of
from scans.api.findings import FindingSerializer
from scans.search import Answer, Place, search


class SearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=500, help_text="A vulnerability's id, a purl, or name[@version].")


class PlaceSerializer(serializers.Serializer[Place]):
    project = serializers.UUIDField(source="target.project.uid")
    project_name = serializers.CharField(source="target.project.name")
    target = serializers.UUIDField(source="target.uid")
    target_key = serializers.CharField(source="target.key")
    target_name = serializers.CharField(source="target.name")
    package = serializers.CharField()
    versions = serializers.ListField(child=serializers.CharField())
    ships_in = serializers.ListField(child=serializers.CharField(), help_text="Versions of systems.")
    findings = FindingSerializer(many=True)


class SearchResultSerializer(serializers.Serializer[Answer]):
    results = PlaceSerializer(source="places", many=True)
    truncated = serializers.BooleanField()
    blind_spots = serializers.IntegerField(help_text="Targets that were not fully checked.")


class SearchView(APIView):
    """Where do we have this vulnerability or package?"""

    @extend_schema(parameters=[SearchSerializer], responses=SearchResultSerializer)
    def get(self, request: Request) -> Response:
        question = SearchSerializer(data=request.query_params)
        question.is_valid(raise_exception=True)
        return Response(SearchResultSerializer(search(member_of(request), question.validated_data["q"])).data)
