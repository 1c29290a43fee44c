from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from core.projects.dialogs import ask, button
from core.projects.pages import Page
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from core.tenancy.zones import zone_choices, zone_names
from recurrence.models.schedules import Firing, Schedule, with_last_result
from recurrence.schedules.firing import run_now
from recurrence.schedules.report import trend
from recurrence.schedules.saving import save_schedule
from recurrence.schedules.wording import preview
from scans.targets import tool_names

HISTORY_LENGTH = 30
TONES = {"completed": "dc-success", "completed_with_failures": "dc-warning", "failed": "dc-danger"}


class IntervalWidget(forms.MultiWidget):
    def __init__(self) -> None:
        super().__init__(
            [UnfoldAdminIntegerFieldWidget(), UnfoldAdminSelectWidget(choices=Schedule.Span.choices)]
        )

    def decompress(self, value: dict[str, Any] | None) -> list[Any]:
        return [value["value"], value["unit"]] if value else [None, Schedule.Span.HOURS]


class ToolIntervalField(forms.MultiValueField):
    widget = IntervalWidget

    def __init__(self, tool: str) -> None:
        parts = [forms.IntegerField(min_value=0), forms.ChoiceField(choices=Schedule.Span.choices)]
        super().__init__(parts, required=False, label=_("Minimum interval for %(tool)s") % {"tool": tool})

    def compress(self, data_list: list[Any]) -> dict[str, Any] | None:
        return {"value": data_list[0], "unit": data_list[1] or "hours"} if any(data_list[:1]) else None


class ScheduleForm(forms.ModelForm[Schedule]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("time_zone", self.instance.tenant.time_zone)
        self.initial.update({f"tool_{tool}": each for tool, each in self.instance.tool_intervals.items()})
        if "cron" in self.fields:
            self.fields["time_zone"].widget = UnfoldAdminSelectWidget(choices=zone_choices())
            self.fields["notify"].queryset = self.fields["notify"].queryset.select_related("user")  # type: ignore[attr-defined]


class RunNowForm(forms.Form):
    force = forms.BooleanField(label=_("Force: run even if a guard would skip it"), required=False)


@admin.register(Schedule)
class SchedulePage(Page[Schedule]):
    list_display = ["name", "rule", "enabled", "interval", "next_run_at", "result", "last_success_at"]
    list_filter = ["enabled", "mode"]
    search_fields = ["name", "key"]
    autocomplete_fields = ["targets"]
    readonly_fields = ["next_times"]
    conditional_fields = {
        "scope": "selector == 'project'",
        "tag": "selector == 'tag'",
        "targets": "selector == 'explicit'",
    }
    actions_detail = ["run_now"]
    change_form_before_template = "recurrence/schedule_history.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Schedule]:
        return with_last_result(super().get_queryset(request))

    def get_fieldsets(self, request: HttpRequest, obj: Schedule | None = None) -> list[Any]:
        tools = [f"tool_{tool}" for tool in tool_names()] if self.has_change_permission(request, obj) else []
        return [
            (None, {"fields": ["name", "enabled", "cron", "time_zone", "next_times"]}),
            (_("Scan"), {"fields": ["selector", "scope", "tag", "targets", "mode", "threshold", "notify"]}),
            (_("Guards"), {"fields": [("interval_value", "interval_unit"), *tools]}),
            (_("More"), {"fields": ["key"], "classes": ["collapse"]}),
        ]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        per_tool = {f"tool_{tool}": ToolIntervalField(tool) for tool in tool_names()}
        return super().get_form(
            request, *args, form=type("ScheduleForm", (ScheduleForm,), per_tool), **kwargs
        )

    def save_model(self, request: HttpRequest, obj: Schedule, form: Any, change: bool) -> None:
        data = form.cleaned_data
        obj.tool_intervals = {tool: data[f"tool_{tool}"] for tool in tool_names() if data[f"tool_{tool}"]}
        save_schedule(obj, targets=data["targets"], notify=[member.user for member in data["notify"]])

    def save_related(self, *args: Any) -> None:
        """`save_schedule` has saved the lists."""

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if schedule := kwargs.get("obj"):
            context["firings"] = schedule.firings.select_related("batch").order_by("-pk")[:HISTORY_LENGTH]
            context["chart"] = trend(schedule.pk, member_of(request))
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.preview_view)
        return [path("preview/", view, name="recurrence_schedule_preview"), *super().get_urls()]

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        zone = request.GET.get("time_zone", "")
        zone = zone if zone in zone_names() else member_of(request).tenant.time_zone
        rule = preview(cron[:200], zone) if (cron := request.GET.get("cron")) else None
        return render(request, "recurrence/schedule_preview.html", {"rule": rule})

    @admin.display(description=_("next times"))
    def next_times(self, schedule: Schedule) -> str:
        rule = preview(schedule.cron, schedule.time_zone) if schedule.pk else None
        return render_to_string("recurrence/schedule_preview.html", {"rule": rule})

    @admin.display(description=_("when"))
    def rule(self, schedule: Schedule) -> str:
        return f"{preview(schedule.cron, schedule.time_zone)['words']} ({schedule.time_zone})"

    @admin.display(description=_("minimum interval"))
    def interval(self, schedule: Schedule) -> str | None:
        return (
            f"{schedule.interval_value} {schedule.get_interval_unit_display()}"
            if schedule.interval_value
            else None
        )

    @admin.display(description=_("last result"))
    def result(self, schedule: Any) -> str | None:
        if not (result := schedule.last_result):
            return None
        return format_html(
            '<span class="dc-badge {}">{}</span>', TONES.get(result, ""), Firing.Result(result).label
        )

    @button(_("Run now"), right=Right.ADMIN, icon="play_arrow")
    def run_now(self, request: HttpRequest, schedule: Schedule) -> HttpResponse:
        def fire(form: RunNowForm) -> HttpResponse | None:
            firing = run_now(schedule, force=form.cleaned_data["force"], by=member_of(request).user)
            if firing.batch:
                return redirect(firing.batch.admin_url)
            messages.warning(request, str(firing))
            return None

        return ask(
            request,
            title=_("Run now"),
            intro=schedule.name,
            form=RunNowForm,
            then=fire,
            back=schedule.admin_url,
        )
