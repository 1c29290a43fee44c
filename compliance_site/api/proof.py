from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.generics import get_object_or_404
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from compliance_site.models.proof import Chain
from compliance_site.proof.downloading import download
from compliance_site.proof.periods import Period
from core.models import Project
from core.projects.endpoints import Endpoint, Serializer, route


class ChainSerializer(Serializer[Chain]):
    project_key = serializers.CharField(source="project.key")

    class Meta:
        model = Chain
        fields = ["project", "project_key", "length", "head", "sealed_at"]


@route("chains")
class ChainEndpoint(mixins.ListModelMixin, Endpoint[Chain]):
    """The head of each project's chain, to keep elsewhere."""

    queryset = Chain.objects.select_related("project")
    serializer_class = ChainSerializer
    filterset_fields = ["project"]


class PeriodSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            name: serializers.DateField(required=False, help_text=f"The {end} day, in the caller's zone.")
            for name, end in (("from", "first"), ("to", "last"))
        }


class AnyAccept(DefaultContentNegotiation):
    """A client may ask for a zip; errors still come as JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


@route("projects/(?P<project_uid>[0-9a-f-]{36})/evidence-pack")
class PackEndpoint(Endpoint[Project]):
    queryset = Project.objects.all()
    content_negotiation_class = AnyAccept
    filter_backends = ()
    pagination_class = None

    @extend_schema(parameters=[PeriodSerializer], responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def list(self, request: Request, project_uid: str) -> FileResponse:
        """The header X-Pack-Verified says whether the pack verifies."""
        project = get_object_or_404(self.get_queryset(), uid=project_uid)
        given = PeriodSerializer(data=request.query_params)
        given.is_valid(raise_exception=True)
        return download(project, Period(given.validated_data.get("from"), given.validated_data.get("to")))
