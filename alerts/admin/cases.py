from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from alerts.cases import keeping, suggesting
from alerts.cases.forms import FilingForm, MomentField, ReasonForm, draft_form
from alerts.cases.history import changes_in
from alerts.cases.mail import local
from alerts.cases.stages import FILING_COLUMNS, Stage
from alerts.models.cases import Case
from core.projects.access import may, visible
from core.projects.dialogs import ask, button
from core.projects.pages import Page, ProjectFilter
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans.models.findings import Finding
from scans.models.runs import Run


def origin(request: HttpRequest) -> Run | Finding | None:
    """What the form was opened from, by `?run=` or `?finding=`."""
    for name, rows in (("run", Run.objects.all()), ("finding", Finding.objects.all())):
        if pk := request.GET.get(name):
            if not pk.isdecimal() or len(pk) > 18:
                raise Http404
            return get_object_or_404(visible(rows, member_of(request), Right.WORK), pk=pk)  # type: ignore[return-value]
    return None


def offered(source: Run | Finding | None) -> list[Finding]:
    return suggesting.findings_of(source) if isinstance(source, Run) else [source] if source else []


@admin.register(Case)
class CasePage(Page[Case]):
    list_display = ["name", "project", "track", "owner", "aware_at", "next_filing"]
    list_select_related = ["tenant", "project", "owner"]
    list_filter = ["status", "track", "drill", ("project", ProjectFilter)]
    search_fields = ["title", *keeping.REFERENCES]
    actions_detail = ["not_reportable", "reopen"]
    change_form_outer_before_template = "alerts/cases/clocks.html"
    change_form_outer_after_template = "alerts/cases/history.html"

    @admin.display(description=_("title"), ordering="title")
    def name(self, case: Case) -> str:
        return str(case)

    @admin.display(description=_("next filing"))
    def next_filing(self, case: Case) -> Any:
        if not (filing := case.next_filing):
            return case.get_status_display()
        badge = '{} <span class="dc-badge {}" title="{}">{}</span>'
        return format_html(badge, filing.stage.label, filing.tone, local(filing.due), filing.headline)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Case | None = None) -> list[str]:
        return ["project", "drill"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Case | None = None) -> list[Any]:
        zone = {"description": _("Times are in %(zone)s.") % {"zone": timezone.get_current_timezone_name()}}
        if obj is None:
            findings = ["findings"] if offered(origin(request)) else []
            return [
                (
                    None,
                    zone | {"fields": ["title", "project", "track", "aware_at", *findings, "owner", "drill"]},
                )
            ]
        times = ["aware_at", "remedy_at", "users_told_at", *FILING_COLUMNS.values()]
        return [
            (_("Times and references"), zone | {"fields": times}),
            (_("Details"), {"fields": ["title", ("track", "owner"), ("project", "drill")]}),
        ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # With what the form first showed, a stale page cannot undo a colleague's change.
        kwargs["show_hidden_initial"] = True
        if isinstance(db_field, models.DateTimeField):
            return db_field.formfield(form_class=MomentField, **kwargs)
        if db_field.name == "findings":
            rows = Finding.objects.filter(pk__in=[row.pk for row in offered(origin(request))])
            return db_field.formfield(
                queryset=rows.order_by("-rank", "pk"), widget=UnfoldAdminCheckboxSelectMultipleWidget
            )
        if db_field.is_relation:
            return self.formfield_for_foreignkey(db_field, request, **kwargs)  # with no links to add one
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        initial: dict[str, Any] = {"owner": member_of(request).user_id}
        if source := origin(request):
            initial["project"] = source.target.project_id
            findings = offered(source)
            if chosen := [row for row in findings if row.exploited] or findings[:1]:
                initial |= {"findings": [row.pk for row in chosen], "title": suggesting.title_for(chosen)}
        return initial

    def save_model(self, request: HttpRequest, obj: Case, form: Any, change: bool) -> None:
        by, given = member_of(request).user, form.cleaned_data
        if change:
            keeping.change_case(obj, by=by, **{name: given[name] for name in form.changed_data})
        else:
            keeping.open_case(obj, by=by, findings=list(given.get("findings", ())))

    def response_post_save_add(self, request: HttpRequest, obj: Case) -> HttpResponse:
        return redirect(obj.admin_url)

    response_post_save_change = response_post_save_add

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if shown := kwargs.get("obj"):
            case = Case.objects.get(pk=shown.pk)  # a refused form has left its values on `shown`
            context["case"] = case
            context["may_work"] = may(member_of(request), Right.WORK, case)
            context["events"] = [(event, changes_in(event)) for event in case.events.order_by("-pk")]
        elif findings := offered(origin(request)):
            context["existing"] = Case.objects.filter(findings__in=findings).distinct()
            context["source"] = origin(request)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_urls(self) -> list[Any]:
        views = {"draft": self.draft, "file": self.file}
        own = [
            path(
                f"<int:pk>/{name}/{stage}/",
                self.admin_site.admin_view(view),
                {"stage": stage},
                name=f"alerts_case_{name}_{stage}",
            )
            for name, view in views.items()
            for stage in Stage
        ]
        return [*own, *super().get_urls()]

    def draft(self, request: HttpRequest, pk: int, stage: Stage) -> HttpResponse:
        case = self.find(request, str(pk), Right.WORK)

        def then(form: forms.Form) -> None:
            texts = {name: form.cleaned_data[name] for name in form.changed_data}
            keeping.change_case(case, by=member_of(request).user, drafts={stage.value: texts})

        return ask(
            request,
            title=f"{case} · {stage.label}",
            form=partial(draft_form, case.filing(stage)),
            submit=_("Save the draft"),
            then=then,
            back=case.admin_url,
        )

    def file(self, request: HttpRequest, pk: int, stage: Stage) -> HttpResponse:
        case = self.find(request, str(pk), Right.WORK)

        def then(form: forms.Form) -> None:
            try:
                keeping.record_filing(case, stage=stage, by=member_of(request).user, **form.cleaned_data)
            except ValidationError as refusal:
                raise ValidationError({"at": refusal.messages}) from refusal

        return ask(
            request,
            title=f"{case} · {stage.label}",
            intro=_(
                "Duecourse files nothing for you. Record here what you filed; the draft is kept as it stands."
            ),
            form=FilingForm,
            submit=_("Record the filing"),
            then=then,
            back=case.admin_url,
        )

    @button(
        _("Not reportable"),
        right=Right.WORK,
        icon="block",
        shown=lambda case: case.status == Case.Status.OPEN,
    )
    def not_reportable(self, request: HttpRequest, case: Case) -> HttpResponse:
        def then(form: forms.Form) -> None:
            reason = form.cleaned_data["reason"]
            keeping.change_case(case, by=member_of(request).user, not_reportable_reason=reason)

        intro = _("This stops the clocks and reminders of “%(case)s”. Your reason stays on record.") % {
            "case": case
        }
        return ask(
            request, title=_("Not reportable"), intro=intro, form=ReasonForm, then=then, back=case.admin_url
        )

    @button(_("Reopen"), right=Right.WORK, icon="undo", shown=lambda case: case.not_reportable_reason)
    def reopen(self, request: HttpRequest, case: Case) -> HttpResponse:
        def then(form: forms.Form) -> None:
            keeping.change_case(case, by=member_of(request).user, not_reportable_reason="")

        intro = _("The clocks of “%(case)s” count from the same time of awareness as before.") % {
            "case": case
        }
        return ask(request, title=_("Reopen"), intro=intro, then=then, back=case.admin_url)
