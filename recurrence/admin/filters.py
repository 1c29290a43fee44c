from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.tenancy.middleware import member_of
from recurrence import agenda
from recurrence.models.jobs import Job


class MineFilter(admin.SimpleListFilter):
    title = _("assignees")
    parameter_name = "mine"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Assigned to me"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        return agenda.mine(queryset, member_of(request).user) if self.value() == "yes" else queryset


class DueFilter(admin.SimpleListFilter):
    title = _("due")
    parameter_name = "due"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("overdue", _("Overdue")), ("upcoming", _("Within two weeks")), ("set_aside", _("Set aside"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        select = agenda.DUE.get(self.value() or "")
        return select(queryset) if select else queryset
