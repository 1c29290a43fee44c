from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from compliance_site.people.dialogs import ask_to_set_status
from core.models import Audit
from core.projects.dialogs import button
from core.projects.pages import Page, ProjectFilter
from core.tenancy.owned import Right


@admin.register(Audit)
class AuditPage(Page[Audit]):
    fields = ["project", "name", "key", "status"]
    readonly_fields = ["status"]
    list_display = ["name", "project", "status"]
    list_filter = [("project", ProjectFilter), "status"]
    list_select_related = ["project"]
    search_fields = ["name", "key"]
    actions = None
    actions_detail = ["close", "reopen"]

    def has_delete_permission(self, request: HttpRequest, obj: Audit | None = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.jobs.exists())

    @button(_("Close audit"), right=Right.PLAN, icon="lock", shown=lambda row: row.status == "open")
    def close(self, request: HttpRequest, audit: Audit) -> HttpResponse:
        return ask_to_set_status(request, audit, Audit.Status.CLOSED, title=gettext("Close audit"))

    @button(_("Reopen audit"), right=Right.PLAN, icon="replay", shown=lambda row: row.status == "closed")
    def reopen(self, request: HttpRequest, audit: Audit) -> HttpResponse:
        return ask_to_set_status(request, audit, Audit.Status.OPEN, title=gettext("Reopen audit"))
