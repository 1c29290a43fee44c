from typing import Any

from django.contrib import admin
from django.db.models import F, Prefetch, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.projects.access import visible
from core.projects.pages import Inline, Page
from core.tenancy.middleware import member_of
from scans.models.targets import Target
from support_end.mail import time_left
from support_end.models import System, Version
from support_end.stages import announcing_projects, messages_of, stage_at

TONES: dict[str | None, str] = {"d7": "dc-danger", "d30": "dc-warning"}


class VersionInline(Inline):
    model = Version
    fields = ["version", "support_end"]
    show_change_link = True

    def get_extra(self, request: HttpRequest, obj: System | None = None, **kwargs: Any) -> int:
        return 0 if obj else 1


@admin.register(System)
class SystemPage(Page[System]):
    list_display = ["name", "key", "version_names", "project_names"]
    search_fields = ["name", "key"]
    fields = ["name", "key", "projects"]
    inlines = [VersionInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[System]:
        projects = visible(Project.objects.all(), member_of(request))
        return super().get_queryset(request).prefetch_related("versions", Prefetch("projects", projects))

    @admin.display(description=_("versions"))
    def version_names(self, system: System) -> str:
        return ", ".join(version.version for version in system.versions.all())

    @admin.display(description=_("projects"))
    def project_names(self, system: System) -> str:
        return ", ".join(project.name for project in system.projects.all())


@admin.register(Version)
class VersionPage(Page[Version]):
    list_display = ["title", "support_end", "remaining"]
    search_fields = ["system__name", "version"]
    autocomplete_fields = ["targets"]
    ordering: list[Any] = [F("support_end").asc(nulls_last=True), "id"]
    fields = ["system", "version", "support_end", "targets"]
    change_form_after_template = "support_end/reminders.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Version]:
        targets = Prefetch("targets", visible(Target.objects.all(), member_of(request)))
        return super().get_queryset(request).select_related("tenant", "system").prefetch_related(targets)

    @admin.display(description=_("system version"), ordering="system__name")
    def title(self, version: Version) -> str:
        return str(version)

    @admin.display(description=_("time left"), ordering="support_end")
    def remaining(self, version: Version) -> str | None:
        if (days := version.days_left) is None:
            return None
        return format_html(
            '<span class="dc-badge {}">{}</span>', TONES.get(stage_at(days), ""), time_left(days)
        )

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if version := kwargs.get("obj"):
            context["reminders"] = visible(messages_of(version.stages.all()), member_of(request)).order_by(
                "-id"
            )
            context["announced"] = announcing_projects().filter(systems=version.system).exists()
        return super().render_change_form(request, context, *args, **kwargs)
