from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from recurrence.models.frequencies import Frequency


@admin.register(Frequency)
class FrequencyPage(ModelAdmin):  # type: ignore[misc]
    """For superusers, since every tenant shares the list. The calendar knows only the seeded units."""

    list_display = ["code", "order", "enabled"]
    list_editable = ["order", "enabled"]
    readonly_fields = ["code"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
