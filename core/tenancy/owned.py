"""The base of every model that belongs to a tenant. Reads and writes fail closed."""

import uuid
from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import Any, ClassVar, Self, TypeVar

from django.core.exceptions import FullResultSet, ValidationError
from django.db import models
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from core.tenancy.identity import IsolationError, current_tenant_id, tenant_limit
from core.tenancy.models import Tenant

Row = TypeVar("Row", bound="Owned")


class Right(IntEnum):
    READ = 1  # participants, auditors
    WORK = 2  # participants
    PLAN = 3  # managers
    ADMIN = 4  # tenant admins, who have every right


class IsCurrentTenant(models.Func):
    """Decided when the query runs, so a queryset built earlier cannot keep an old tenant."""

    output_field = models.BooleanField()

    def as_sql(
        self, compiler: Any, connection: Any, *args: Any, **kwargs: Any
    ) -> tuple[str, tuple[Any, ...]]:
        tenant_id = tenant_limit()
        if tenant_id is None:
            raise FullResultSet
        column, params = compiler.compile(self.get_source_expressions()[0])
        return f"{column} = %s", (*params, tenant_id)

    def as_sqlite(self, *args: Any, **kwargs: Any) -> tuple[str, tuple[Any, ...]]:
        # SQLite would take the tenant for the narrowest condition, and walk all of its rows to find one.
        # At 1.0 it would also shun every index that starts with the tenant.
        condition, params = self.as_sql(*args, **kwargs)
        return f"likelihood({condition}, 0.05)", params


class OwnedQuerySet(models.QuerySet[Row]):
    def bulk_create(self, objs: Iterable[Row], *args: Any, **kwargs: Any) -> list[Row]:
        rows = list(objs)
        for row in rows:
            row.guard_tenant()
        return super().bulk_create(rows, *args, **kwargs)

    def update(self, **kwargs: Any) -> int:
        if kwargs.keys() & {"tenant", "tenant_id"}:
            raise IsolationError("A row cannot move to another tenant.")
        return super().update(**kwargs)


class OwnedManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        rows: OwnedQuerySet[Row] = OwnedQuerySet(self.model, using=self._db)
        # What filter() would build, without the cost of resolving a name on every query.
        tenant: Any = self.model._meta.get_field("tenant")
        rows.query.where.add(IsCurrentTenant(tenant.get_col(rows.query.get_initial_alias())), "AND")
        return rows


def tenant_field(**options: Any) -> "models.ForeignKey[Tenant, Tenant]":
    """A table that takes very many rows may do without its index or its constraint."""
    return models.ForeignKey(
        Tenant, models.PROTECT, default=current_tenant_id, editable=False, related_name="+", **options
    )


class Owned(models.Model):
    tenant = tenant_field()

    objects: ClassVar[OwnedManager[Self]] = OwnedManager()

    # The way to the project that decides who sees a row: "" for a project, None when the whole tenant does.
    project_path: ClassVar[str | None] = "project"
    write_right: ClassVar[Right] = Right.PLAN

    class Meta:
        abstract = True
        base_manager_name = "objects"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.guard_tenant()
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.guard_tenant()
        return super().delete(*args, **kwargs)

    def guard_tenant(self) -> None:
        if tenant_limit() not in (None, self.tenant_id):
            raise IsolationError(f"This {type(self).__name__} belongs to another tenant.")
        for related in self._state.fields_cache.values():
            if isinstance(related, Owned) and related.tenant_id != self.tenant_id:
                raise IsolationError(f"This {type(self).__name__} points into another tenant.")

    def validate_constraints(self, exclude: Collection[str] | None = None) -> None:
        # No form has a tenant field, yet most constraints include it.
        super().validate_constraints(set(exclude or ()) - {"tenant"})

    @property
    def admin_url(self) -> str:
        return reverse(f"admin:{self._meta.app_label}_{self._meta.model_name}_change", args=[self.pk])


class Public(Owned):
    """Has an address in the API."""

    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)

    class Meta:
        abstract = True


class Keyed(Public):
    """Has a name, and a key by which files and commands refer to it. Its Meta must extend this one."""

    key = models.CharField(
        _("key"),
        max_length=100,
        blank=True,
        help_text=_("For files and commands. Made from the name if left empty."),
    )
    name = models.CharField(_("name"), max_length=200)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="%(app_label)s_%(class)s_key")]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = self.key or self.free_key()
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.key and self.is_taken(self.key):
            raise ValidationError({"key": ValidationError(_("This key is already in use."), "unique")})

    def free_key(self) -> str:
        slug = slugify(self.name.replace(".", "-"))[:80]
        return slug if slug and not self.is_taken(slug) else f"{slug}-{self.uid.hex[:8]}".lstrip("-")

    def is_taken(self, key: str) -> bool:
        return type(self).objects.filter(tenant_id=self.tenant_id, key=key).exclude(pk=self.pk).exists()
