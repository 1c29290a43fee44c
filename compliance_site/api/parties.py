from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from core.models import Party, PartyRole
from core.projects.endpoints import Serializer, WriteEndpoint, route


class PartySerializer(Serializer[Party]):
    role = serializers.SlugRelatedField[PartyRole](slug_field="key", queryset=PartyRole.objects.all())

    class Meta:
        model = Party
        fields = ["uid", "project", "name", "role", "email"]


@route("parties")
class PartyEndpoint(WriteEndpoint[Party]):
    queryset = Party.objects.select_related("project", "role")
    serializer_class = PartySerializer
    filterset_fields = ["project", "role__key"]
    search_fields = ["name", "email"]
    ordering_fields = ["name", "email"]


class PartyRoleSerializer(serializers.ModelSerializer[PartyRole]):
    display_name = serializers.CharField(
        source="__str__", read_only=True, help_text="In the caller's language."
    )

    class Meta:
        model = PartyRole
        fields = ["key", "name", "display_name"]

    def update(self, instance: PartyRole, validated_data: dict[str, Any]) -> PartyRole:
        # Files, scripts and reporting cases refer to a role by its key.
        if validated_data.get("key", instance.key) != instance.key:
            raise serializers.ValidationError({"key": _("The key cannot be changed.")})
        return super().update(instance, validated_data)


@route("party-roles")
class PartyRoleEndpoint(viewsets.ModelViewSet[PartyRole]):
    """One list serves every tenant, so only the installation's operators change it."""

    queryset = PartyRole.objects.all()
    serializer_class = PartyRoleSerializer
    lookup_field = "key"
    lookup_value_regex = "[-a-zA-Z0-9_]+"
    filterset_fields = ["key"]
    search_fields = ordering_fields = ["key", "name"]
    ordering = ["id"]

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS and not request.user.is_superuser:
            self.permission_denied(request)
