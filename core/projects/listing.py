"""Filters, ordering and paging for lists that may hold millions of rows."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.db import models
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework.filters import OrderingFilter
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.response import Response

COUNT_AHEAD = 10_000


def capped_count(rows: QuerySet[Any], cap: int = COUNT_AHEAD) -> int:
    return rows.order_by().values("pk")[:cap].count()


class CappedPaginator(Paginator[Any]):
    """Counts only so far past the page in view, so every page stays within reach."""

    cap = COUNT_AHEAD

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return capped_count(self.object_list, self.cap)


class Pages(LimitOffsetPagination):
    default_limit = 50
    max_limit = 500

    def get_offset(self, request: Any) -> int:
        return min(super().get_offset(request), 2**31)

    def get_count(self, queryset: Any) -> int:
        if not isinstance(queryset, QuerySet):
            return len(queryset)
        return capped_count(queryset, self.get_offset(self.request) + COUNT_AHEAD)

    def get_paginated_response(self, data: Any) -> Response:
        response = super().get_paginated_response(data)
        response.data["count_is_exact"] = (self.count or 0) < (self.offset or 0) + COUNT_AHEAD
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        paged = super().get_paginated_response_schema(schema)
        paged["properties"]["count_is_exact"] = {"type": "boolean"}
        return paged


class Ordering(OrderingFilter):
    def get_ordering(self, request: Any, queryset: Any, view: Any) -> list[str]:
        # Without a unique last key, pages may repeat or skip rows that tie.
        fields = list(super().get_ordering(request, queryset, view) or ())
        return fields if {"id", "-id"} & set(fields) else [*fields, "-id"]


class FilterSet(filters.FilterSet):  # type: ignore[misc]
    """Filters on a relation take the uid of the related object."""

    @classmethod
    def filter_for_field(cls, field: Any, field_name: str, lookup_expr: str | None = None) -> Any:
        if isinstance(field, models.ForeignKey | models.ManyToManyField):
            return filters.UUIDFilter(field_name=f"{field_name}__uid")
        return super().filter_for_field(field, field_name, lookup_expr)


class Filters(filters.DjangoFilterBackend):  # type: ignore[misc]
    filterset_base = FilterSet
