from typing import Any

from rest_framework import serializers

from core.models import Project
from core.projects.endpoints import Serializer, WriteEndpoint, route
from scans.models.targets import Target
from support_end.models import System, Version
from support_end.stages import stage_at


class SystemSerializer(Serializer[System]):
    class Meta:
        model = System
        fields = ["uid", "key", "name", "projects"]


class VersionSerializer(Serializer[Version]):
    days_left = serializers.IntegerField(read_only=True, allow_null=True)
    stage = serializers.SerializerMethodField()

    class Meta:
        model = Version
        fields = ["uid", "system", "version", "support_end", "days_left", "stage", "targets"]

    def get_stage(self, version: Version) -> str | None:
        return stage_at(version.days_left)


@route("systems")
class SystemEndpoint(WriteEndpoint[System]):
    queryset = System.objects.all()
    serializer_class = SystemSerializer
    filterset_fields = ["key"]
    search_fields = ordering_fields = ["key", "name"]

    def get_queryset(self) -> Any:
        return super().get_queryset().prefetch_related(self.only_visible("projects", Project))


@route("versions")
class VersionEndpoint(WriteEndpoint[Version]):
    queryset = Version.objects.select_related("tenant", "system")
    serializer_class = VersionSerializer
    filterset_fields = {"system": ["exact"], "version": ["exact"], "support_end": ["gte", "lte"]}
    search_fields = ["system__name", "version"]
    ordering_fields = ["version", "support_end"]

    def get_queryset(self) -> Any:
        return super().get_queryset().prefetch_related(self.only_visible("targets", Target))
