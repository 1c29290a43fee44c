"""The part of a project's history that a pack covers."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

PAGE = 500


@dataclass(frozen=True)
class Period:
    """Whole days in the current zone, both included. None leaves that end open."""

    first: date | None = None
    last: date | None = None

    def __post_init__(self) -> None:
        for name, day in (("from", self.first), ("to", self.last)):
            if day and not 1970 <= day.year < 9999:
                raise ValidationError({name: ValidationError(_("Check the year."), "invalid")})
        if self.first and self.last and self.last < self.first:
            raise ValidationError({"to": ValidationError(_("The period ends before it begins."), "invalid")})

    @property
    def since(self) -> datetime | None:
        return midnight(self.first) if self.first else None

    @property
    def until(self) -> datetime | None:
        return midnight(self.last + timedelta(days=1)) if self.last else None

    def reached_by(self, field: str) -> Q:
        return Q(**{f"{field}__gte": self.since}) if self.since else Q(pk__isnull=False)

    def not_over_at(self, field: str) -> Q:
        return Q(**{f"{field}__lt": self.until}) if self.until else Q()

    def holds(self, field: str) -> Q:
        return self.reached_by(field) & self.not_over_at(field)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone())


def paged(rows: QuerySet[Any], *related: Any) -> Iterator[Any]:
    """In the queryset's own order, with only the keys and one page in memory."""
    pks = list(rows.values_list("pk", flat=True))
    for start in range(0, len(pks), PAGE):
        page = pks[start : start + PAGE]
        found = rows.model.objects.prefetch_related(*related).in_bulk(page)
        yield from (found[pk] for pk in page if pk in found)
