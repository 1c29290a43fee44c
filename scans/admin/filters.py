from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.projects.access import visible
from core.tenancy.middleware import member_of
from scans import attention
from scans.models.findings import Finding
from scans.models.targets import Target

MAX_CHOICES = 100


class Choices(admin.SimpleListFilter):
    labels: list[Any]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        return self.labels

    def value(self) -> str | None:
        return super().value() if super().value() in dict(self.labels) else None


class ShowFilter(Choices):
    """Opens on what is still open, with notices apart."""

    title = _("state")
    parameter_name = "state"
    labels = [*Finding.State.choices, ("notices", _("Notices")), ("all", _("All"))]

    def value(self) -> str:
        return super().value() or Finding.State.OPEN

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Finding]) -> QuerySet[Finding]:
        if self.value() == "notices":
            return queryset.filter(state=Finding.State.OPEN, notice=True)
        return queryset if self.value() == "all" else queryset.filter(state=self.value(), notice=False)


class AttentionFilter(Choices):
    title = _("needs attention")
    parameter_name = "attention"
    labels = attention.LABELS

    def queryset(self, request: HttpRequest, queryset: QuerySet[Finding]) -> QuerySet[Finding]:
        narrow = attention.ATTENTION.get(self.value() or "")
        return narrow(queryset) if narrow else queryset


class TriageFilter(Choices):
    title = _("triage")
    parameter_name = "triage"
    labels = attention.TRIAGE_LABELS

    def queryset(self, request: HttpRequest, queryset: QuerySet[Finding]) -> QuerySet[Finding]:
        return attention.triaged_as(queryset, value) if (value := self.value()) else queryset


class TargetFilter(admin.RelatedFieldListFilter):
    """Offers the viewer's targets: the chosen one, or the first of the chosen project's."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        targets = visible(Target.objects.order_by("name"), member_of(request))
        for parameter, column in (("target__id__exact", "pk"), ("target__project__id__exact", "project")):
            if (value := request.GET.get(parameter, "")).isdecimal():
                targets = targets.filter(**{column: value[:18]})
        return list(targets.values_list("pk", "name")[:MAX_CHOICES])

    def has_output(self) -> bool:
        return True


class TagFilter(admin.SimpleListFilter):
    title = _("tags")
    parameter_name = "tag"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
        tagged = visible(Target.objects.filter(tags__isnull=False), member_of(request))
        return list(
            tagged.values_list("tags__name", "tags__name").distinct().order_by("tags__name")[:MAX_CHOICES]
        )

    def has_output(self) -> bool:
        return bool(self.lookup_choices or self.value())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Target]) -> QuerySet[Target]:
        tag = (self.value() or "").replace("\0", "")  # PostgreSQL refuses a NUL
        return queryset.filter(tags__name=tag) if tag else queryset
