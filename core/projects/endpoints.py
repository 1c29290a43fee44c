"""What every API endpoint shares: addresses by uid, visibility, and rights on writes."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext_lazy as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import mixins, routers, serializers, viewsets
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from core.projects.access import may_add, require, visible
from core.tenancy.members import Membership
from core.tenancy.middleware import member_of
from core.tenancy.models import User
from core.tenancy.owned import Owned, Right, Row

View = TypeVar("View", bound=type[viewsets.ViewSetMixin])
CANNOT_MOVE = _("This cannot move to another project.")
router = routers.SimpleRouter()


def route(prefix: str) -> Callable[[View], View]:
    """Serve a view set at /api/v1/<prefix>/."""

    def register(view: View) -> View:
        router.register(prefix, view, basename=prefix)
        return view

    return register


class UidField(serializers.SlugRelatedField[Any]):
    """A related object by its uid. One that the caller cannot see does not exist."""

    def __init__(self, slug_field: str = "uid", **kwargs: Any) -> None:
        super().__init__(slug_field=slug_field, **kwargs)

    def get_queryset(self) -> QuerySet[Any]:
        rows = super().get_queryset()
        assert rows is not None
        if issubclass(rows.model, Owned):
            return visible(rows, member_of(self.context["request"]))
        return rows


@extend_schema_field(OpenApiTypes.EMAIL)
class MemberField(serializers.SlugRelatedField[User]):
    """One of the tenant's people, by address."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(slug_field="email", **kwargs)

    def get_queryset(self) -> QuerySet[User]:
        return User.objects.filter(pk__in=Membership.objects.values("user"))

    def to_internal_value(self, data: Any) -> User:
        return super().to_internal_value(str(data).strip().lower())


class Serializer(serializers.ModelSerializer[Row], Generic[Row]):
    """Checks the caller's right and the model's own rules, then hands the row to `store`."""

    serializer_related_field = UidField

    @property
    def member(self) -> Membership:
        return member_of(self.context["request"])

    def get_validators(self) -> list[Any]:
        return []  # full_clean() checks the constraints, tenant included

    def create(self, validated_data: dict[str, Any]) -> Row:
        model: Any = self.Meta.model
        return self.update(model(), validated_data)

    @transaction.atomic
    def update(self, instance: Row, validated_data: dict[str, Any]) -> Row:
        columns = {field.name for field in instance._meta.fields}
        project = validated_data.get("project")
        if project and instance.pk and project.pk != getattr(instance, "project_id", project.pk):
            raise serializers.ValidationError({"project": CANNOT_MOVE})
        for name in columns & validated_data.keys():
            setattr(instance, name, validated_data[name])
        require(self.member, instance.write_right, instance)
        self.store(instance, **{name: value for name, value in validated_data.items() if name not in columns})
        return instance

    def store(self, row: Row, /, **others: Any) -> None:
        """Override to call the rule that saves this model. `others` is the input that is no column."""
        row.full_clean(exclude=[field.name for field in row._meta.fields if not field.editable])
        row.save()
        for name, related in others.items():
            getattr(row, name).set(related)


class Endpoint(viewsets.GenericViewSet[Row], Generic[Row]):
    lookup_field = "uid"
    lookup_value_regex = "[0-9a-fA-F-]{32,36}"
    ordering = ["-id"]
    ordering_fields: list[str] = []
    # What a write needs, if not the model's write_right. Set it per action: @action(right=Right.WORK).
    right: Right | None = None

    @property
    def member(self) -> Membership:
        return member_of(self.request)

    def get_queryset(self) -> QuerySet[Row]:
        return self.seen(super().get_queryset())

    def seen(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.none() if getattr(self, "swagger_fake_view", False) else visible(rows, self.member)

    def only_visible(self, relation: str, model: type[Owned]) -> Any:
        """For a tenant-wide row whose relation leads into projects."""
        return Prefetch(relation, self.seen(model.objects.all()))

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if (
            self.action == "create"
            and self.right is None
            and not may_add(self.member, self.get_queryset().model)
        ):
            self.permission_denied(request)
        if self.right is not None and not self.detail:
            require(self.member, self.right)

    def check_object_permissions(self, request: Request, obj: Row) -> None:
        if request.method not in SAFE_METHODS:
            require(self.member, self.right or obj.write_right, obj)


class ReadEndpoint(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoint[Row]):
    pass


class WriteEndpoint(
    mixins.CreateModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, ReadEndpoint[Row]
):
    pass
