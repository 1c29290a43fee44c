from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from compliance_site.people.dialogs import ask_to_set_status
from compliance_site.people.projects import save_project
from core.models import Audit, Participant, Party, Project
from core.projects.access import may
from core.projects.dialogs import button
from core.projects.pages import Inline, Page
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans.recipient_fields import RecipientsField
from scans.recipients import listed
from support_end.models import System


class ParticipantForm(forms.ModelForm[Participant]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and "user" in self.fields:
            user: Any = self.fields["user"]
            user.disabled = True  # a swap would skip the handing over of jobs
            user.choices = [(self.instance.user_id, self.instance.user)]


class ParticipantInline(Inline):
    model = Participant
    form = ParticipantForm
    fields = ["user", "role", "deputy", "removal"]
    readonly_fields = ["removal"]
    can_delete = False
    hide_title = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Participant]:
        return super().get_queryset(request).select_related("user", "project")

    def get_fields(self, request: HttpRequest, obj: Project | None = None) -> list[str]:
        return self.fields if obj and self.has_change_permission(request, obj) else self.fields[:-1]

    @admin.display(description="")
    def removal(self, participant: Participant) -> str:
        if participant.pk is None:
            return ""
        url = reverse("admin:core_participant_delete", args=[participant.pk])
        return format_html('<a class="dc-link" href="{}">{}</a>', url, _("Remove"))


class PartyInline(Inline):
    model = Party
    fields = ["name", "role", "email"]
    hide_title = True


class AuditInline(Inline):
    model = Audit
    fields = ["name", "status"]
    readonly_fields = ["status"]
    show_change_link = True
    can_delete = False


class ProjectForm(forms.ModelForm[Project]):
    alert_recipients = RecipientsField(
        label=_("Default alert recipients"),
        help_text=_("A new target starts with this list. Participants appear here once they are saved."),
    )
    systems = forms.ModelMultipleChoiceField(
        System.objects.order_by("name"),
        label=_("Systems"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        saved = self.instance if self.instance.pk else None
        if isinstance(recipients := self.fields.get("alert_recipients"), RecipientsField):
            recipients.offer(saved)
        if saved:
            self.initial.update(alert_recipients=listed(saved), systems=saved.systems.all())


@admin.register(Project)
class ProjectPage(Page[Project]):
    form = ProjectForm
    inlines = [ParticipantInline, PartyInline, AuditInline]
    list_display = ["name", "framework", "status", "default_frequency"]
    list_filter = ["status"]
    search_fields = ["name", "key", "framework"]
    ordering = ["status", "name"]
    readonly_fields = ["status", "recipient_names", "system_names"]
    actions = None
    actions_detail = ["complete", "archive", "reopen"]
    change_form_before_template = "people/project_links.html"

    def get_fieldsets(self, request: HttpRequest, obj: Project | None = None) -> list[Any]:
        editing = obj is None or self.has_change_permission(request, obj)
        systems = "systems" if editing else "system_names"
        recipients = "alert_recipients" if editing else "recipient_names"
        return [
            (None, {"fields": ["name", "key", "status", "framework", "default_frequency", systems]}),
            (_("Alerts"), {"fields": [recipients, "exploited_ack_hours", "other_ack_hours"]}),
        ]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        in_use = obj is not None and (obj.jobs.exists() or obj.targets.exists())
        return not in_use and self.has_module_permission(request) and may(member_of(request), Right.ADMIN)

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        chosen = form.cleaned_data
        recipients = chosen["alert_recipients"] if "alert_recipients" in form.changed_data else None
        save_project(obj, by=member_of(request).user, recipients=recipients)
        obj.systems.set(chosen["systems"])

    @admin.display(description=_("Default alert recipients"))
    def recipient_names(self, project: Project) -> str:
        return ", ".join(name for entry in listed(project) for name in entry.values()) or "-"

    @admin.display(description=_("Systems"))
    def system_names(self, project: Project) -> str:
        return ", ".join(map(str, project.systems.all())) or "-"

    @button(
        _("Complete project"), right=Right.PLAN, icon="task_alt", shown=lambda row: row.status == "active"
    )
    def complete(self, request: HttpRequest, project: Project) -> HttpResponse:
        return ask_to_set_status(
            request, project, Project.Status.COMPLETED, title=gettext("Complete project")
        )

    @button(
        _("Archive project"), right=Right.PLAN, icon="archive", shown=lambda row: row.status != "archived"
    )
    def archive(self, request: HttpRequest, project: Project) -> HttpResponse:
        return ask_to_set_status(request, project, Project.Status.ARCHIVED, title=gettext("Archive project"))

    @button(_("Reopen project"), right=Right.PLAN, icon="replay", shown=lambda row: row.status != "active")
    def reopen(self, request: HttpRequest, project: Project) -> HttpResponse:
        return ask_to_set_status(request, project, Project.Status.ACTIVE, title=gettext("Reopen project"))
