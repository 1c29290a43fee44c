from django.db.models import QuerySet
from rest_framework import serializers, viewsets

from core.projects.endpoints import route
from recurrence.models.frequencies import Frequency


class FrequencySerializer(serializers.ModelSerializer[Frequency]):
    code = serializers.CharField()
    name = serializers.CharField(source="get_code_display")

    class Meta:
        model = Frequency
        fields = ["code", "name", "order", "enabled"]


@route("frequencies")
class FrequencyEndpoint(viewsets.ReadOnlyModelViewSet[Frequency]):
    """The units that a job may repeat in. The list holds those on offer, unless `enabled` is given."""

    queryset = Frequency.objects.all()
    serializer_class = FrequencySerializer
    lookup_field = "code"
    filterset_fields = ["enabled"]
    ordering_fields = ordering = ["order"]

    def get_queryset(self) -> QuerySet[Frequency]:
        rows = super().get_queryset()
        return rows if self.detail or "enabled" in self.request.GET else rows.filter(enabled=True)
