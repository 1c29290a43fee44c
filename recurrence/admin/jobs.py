from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from core.models import Project
from core.projects.access import visible
from core.projects.dialogs import ask
from core.projects.pages import Page, ProjectFilter
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence.admin.doing import Doing
from recurrence.admin.filters import DueFilter, MineFilter
from recurrence.admin.overview import calendar, overview, preview
from recurrence.admin.plans import JobForm
from recurrence.agenda import is_overdue
from recurrence.jobs import delete_job, has_history
from recurrence.models.jobs import Job
from recurrence.repeating import COLUMNS
from recurrence.summary import next_due, rhythm, when

TONES: dict[str, str] = {Job.Status.PROCESSING: "dc-warning", Job.Status.COMPLETED: "dc-success"}


def plannable(request: HttpRequest) -> QuerySet[Project]:
    return visible(Project.objects.order_by("name"), member_of(request), Right.PLAN)


def chosen_project(request: HttpRequest) -> Project | None:
    """For a new job: the one asked for, else the only one."""
    asked = request.POST.get("project") or request.GET.get("project", "")
    projects = plannable(request).filter(pk=asked[:18]) if asked.isdecimal() else plannable(request)
    return projects[0] if len(projects := projects[:2]) == 1 else None


@admin.register(Job)
class JobPage(Doing, Page[Job]):
    form = JobForm
    change_form_template = "recurrence/job.html"
    fieldsets = [
        (None, {"fields": ["name", "project", "kind", "description", "people"]}),
        (_("Questionnaire"), {"fields": ["questions"], "classes": ["only-questionnaire"]}),
        (
            _("Scan"),
            {
                "fields": ["target", "alert_recipients", "auto_execute", "completes_itself"],
                "classes": ["only-scan"],
            },
        ),
        (_("Recurrence"), {"fields": [("unit", "interval"), ("starts_at", "time_zone"), "dates"]}),
        (_("More settings"), {"fields": ["hours_allowed", "audit", "upstream", "key"]}),
    ]
    exclude = COLUMNS  # the form has fields of its own by these names
    readonly_fields = ["dates"]
    autocomplete_fields = ["upstream"]
    list_display = ["title", "project", "state", "repetition", "round_number", "next_round", "assigned"]
    list_select_related: list[str] = []
    list_filter = [MineFilter, DueFilter, "status", "kind", ("project", ProjectFilter)]
    list_per_page = 25
    search_fields = ["name", "key"]
    actions = None
    actions_detail = ["upload", "retry", "attach", "complete"]

    def get_actions_detail(self, request: HttpRequest, object_id: str) -> list[Any]:
        # The other buttons sit beside their forms, in the page.
        actions = super().get_actions_detail(request, object_id)
        return [action for action in actions if action.path in ("upload", "retry")]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return super().get_queryset(request).prefetch_related("project", "audit", "assignees__user")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("calendar/", view(calendar), name="recurrence_job_calendar"),
            path("preview/", view(preview), name="recurrence_job_preview"),
            *super().get_urls(),
        ]

    @admin.display(description=_("name"), ordering="name")
    def title(self, job: Job) -> str:
        return f"↻ {job.name}" if next_due(job) else job.name

    @admin.display(description=_("status"), ordering="status")
    def state(self, job: Job) -> str:
        trouble = _("Set aside") if job.error else _("Overdue") if is_overdue(job) else None
        tone = "dc-danger" if trouble else TONES.get(job.status, "")
        return format_html('<span class="dc-badge {}">{}</span>', tone, trouble or job.get_status_display())

    @admin.display(description=_("Repeats"))
    def repetition(self, job: Job) -> Any:
        return (
            rhythm(job.unit, job.interval)
            if next_due(job)
            else _("stopped repeating")
            if job.repeats
            else None
        )

    @admin.display(description=_("round"), ordering="run_count")
    def round_number(self, job: Job) -> int:
        return job.round

    @admin.display(description=_("next due"), ordering="next_due_at")
    def next_round(self, job: Job) -> str | None:
        return when(due) if (due := next_due(job)) else None

    @admin.display(description=_("assignees"))
    def assigned(self, job: Job) -> str:
        return ", ".join(map(str, job.assignees.all()))

    @admin.display(description=_("Next dates"))
    def dates(self, job: Job) -> str:
        return render_to_string("recurrence/preview_slot.html")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if (chosen_project(request) and "confirmed" not in request.POST) or not self.has_add_permission(
            request
        ):
            response: HttpResponse = super().add_view(request, *args, **kwargs)
            return response

        class ProjectForm(forms.Form):
            project = forms.ModelChoiceField(plannable(request), label=_("Project"))

        return ask(
            request,
            title=_("Add a job"),
            form=ProjectForm,
            submit=_("Continue"),
            then=lambda form: redirect(f"{request.path}?project={form.cleaned_data['project'].pk}"),
            back=reverse("admin:recurrence_job_changelist"),
        )

    def get_fieldsets(self, request: HttpRequest, obj: Job | None = None) -> Any:
        return self.fieldsets if self.has_change_permission(request, obj) else []

    def get_form(self, request: HttpRequest, obj: Job | None = None, **kwargs: Any) -> Any:
        if not self.has_change_permission(request, obj):
            return forms.modelform_factory(Job, fields=[])
        form: Any = super().get_form(request, obj, **kwargs)
        form.project = obj.project if obj else chosen_project(request)
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if kwargs.get("obj") and request.method == "GET":
            context |= overview(request, kwargs["obj"]) | {"title": kwargs["obj"].name}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Job, form: JobForm, change: bool) -> None:
        form.store(member_of(request).user)

    def response_post_save_add(self, request: HttpRequest, obj: Job) -> HttpResponse:
        return redirect(obj.admin_url)

    response_post_save_change = response_post_save_add

    def has_delete_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        return obj is not None and super().has_delete_permission(request, obj) and not has_history(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        # Its empty first round goes with it, though nobody may delete a round.
        return [str(job) for job in objs], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Job) -> None:
        delete_job(obj)
