"""The caller's own account, tenant and keys."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import generics, mixins, serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from compliance_site.people.keys import issue_key
from core.models import ApiKey, Membership, Tenant, User
from core.projects.access import require
from core.projects.endpoints import ReadEndpoint, Serializer, route
from core.tenancy.members import digest
from core.tenancy.middleware import api_key, member_of
from core.tenancy.owned import Right


class TenantSerializer(serializers.ModelSerializer[Tenant]):
    class Meta:
        model = Tenant
        fields = ["uid", "key", "name", "language", "time_zone"]
        read_only_fields = ["key"]


class TenantView(generics.RetrieveUpdateAPIView[Tenant]):
    """The tenant that the caller is working in. Its admins may change it."""

    serializer_class = TenantSerializer
    filter_backends = []

    def get_object(self) -> Tenant:
        member = member_of(self.request)
        if self.request.method not in SAFE_METHODS:
            require(member, Right.ADMIN)
        return member.tenant


class MeSerializer(serializers.ModelSerializer[User]):
    role = serializers.SerializerMethodField()
    tenant = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["uid", "email", "name", "language", "time_zone", "role", "tenant"]
        read_only_fields = ["email"]

    @extend_schema_field(serializers.ChoiceField(Membership.Role.choices))
    def get_role(self, user: User) -> str:
        return member_of(self.context["request"]).role

    @extend_schema_field(TenantSerializer)
    def get_tenant(self, user: User) -> Any:
        return TenantSerializer(member_of(self.context["request"]).tenant).data


class MeView(generics.RetrieveUpdateAPIView[User]):
    """The caller. An empty language or time zone means the tenant's."""

    serializer_class = MeSerializer
    filter_backends = []

    def get_object(self) -> User:
        return member_of(self.request).user


class KeySerializer(Serializer[ApiKey]):
    class Meta:
        model = ApiKey
        fields = ["uid", "name", "prefix", "created_at", "expires_at"]


class NewKeySerializer(KeySerializer):
    key = serializers.CharField(read_only=True, help_text="Shown only this once.")

    class Meta(KeySerializer.Meta):
        fields = [*KeySerializer.Meta.fields, "key"]

    def create(self, validated_data: dict[str, Any]) -> ApiKey:
        used = ApiKey.objects.filter(digest=digest(api_key(self.context["request"]) or "")).first()
        made = ApiKey(membership=self.member, **validated_data)
        made.key = issue_key(made, through=used)  # type: ignore[attr-defined]
        return made


@route("api-keys")
class KeyEndpoint(mixins.CreateModelMixin, mixins.DestroyModelMixin, ReadEndpoint[ApiKey]):
    """The caller's own keys for this tenant. Deleting one revokes it."""

    queryset = ApiKey.objects.all()
    filterset_fields = search_fields = ["name", "prefix"]
    ordering_fields = ["name", "created_at", "expires_at"]

    def get_serializer_class(self) -> type[KeySerializer]:
        return NewKeySerializer if self.action == "create" else KeySerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return super().filter_queryset(queryset.filter(membership=self.member))

    def check_permissions(self, request: Request) -> None:
        """Every member has keys of their own, an auditor too."""
        generics.GenericAPIView.check_permissions(self, request)

    def check_object_permissions(self, request: Request, obj: ApiKey) -> None:
        """Only the caller's own are ever found."""
