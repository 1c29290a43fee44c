"""The filters of the records page, and the counts that link to them."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from alerts.admin.columns import TONES
from alerts.models.ledger import Kind
from alerts.records import Result, Rows, counts, of_kind
from core.projects.listing import COUNT_AHEAD

PERIODS = {
    "1": _("Last 24 hours"),
    "7": _("Last 7 days"),
    "30": _("Last 30 days"),
    "90": _("Last 90 days"),
    "365": _("Last 12 months"),
}


class ResultFilter(admin.SimpleListFilter):
    title = _("result")
    parameter_name = "result__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        return Result.choices

    def queryset(self, request: HttpRequest, queryset: Rows) -> Rows:
        return queryset.filter(result=result) if (result := self.value()) else queryset


class KindFilter(admin.SimpleListFilter):
    title = _("kind")
    parameter_name = "kind__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        return [("all", _("All, with job reminders")), *Kind.choices]

    def choices(self, changelist: Any) -> Any:
        unfiltered, *others = super().choices(changelist)
        return [{**unfiltered, "display": _("All but job reminders")}, *others]

    def queryset(self, request: HttpRequest, queryset: Rows) -> Rows:
        return queryset if self.value() == "all" else of_kind(queryset, self.value())


class PeriodFilter(admin.SimpleListFilter):
    title = _("period")
    parameter_name = "days"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        return list(PERIODS.items())

    def queryset(self, request: HttpRequest, queryset: Rows) -> Rows:
        if (days := self.value()) not in PERIODS:
            return queryset
        return queryset.filter(created_at__gte=timezone.now() - timedelta(days=int(days)))


def count_cards(request: HttpRequest, listing: Any) -> list[dict[str, Any]]:
    name = ResultFilter.parameter_name
    counted = counts(listing.get_queryset(request, exclude_parameters=[name]))
    cards = [
        (None, _("All"), counted["all"]),
        ("sent", _("Sent"), counted["sent"]),
        ("failed", _("Failed"), counted["failed"]),
    ]
    return [
        {
            "label": label,
            "number": f"{count:,}{'+' if count >= COUNT_AHEAD else ''}",
            "tone": result and count and TONES[result],
            "url": listing.get_query_string({name: result}),
            "current": request.GET.get(name) == result,
        }
        for result, label, count in cards
    ]
