from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from core.projects.access import may, visible
from core.projects.dialogs import ask, button
from core.projects.pages import Page, ProjectFilter
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans import attention
from scans.admin.filters import TagFilter
from scans.admin.forms import BatchForm, TargetForm, UploadForm, VexForm
from scans.admin.responses import download, page
from scans.badges import result_badges
from scans.batches import right_for, start_batch
from scans.exports.downloads import vex_file
from scans.models.runs import Run
from scans.models.targets import Target
from scans.queueing import queue_run
from scans.recipients import labels
from scans.results import target_result, with_results
from scans.targets import save_target
from scans.triage.importing import import_vex
from scans.uploads import store_upload

RECENT_RUNS = 5
LISTED_STATEMENTS = 500


@admin.register(Target)
class TargetPage(Page[Target]):
    form = TargetForm
    list_display = ["name", "project", "result", "last_scanned", "source", "tag_names"]
    list_filter = [("project", ProjectFilter), TagFilter]
    search_fields = ["name", "key", "git_url"]
    ordering = ["name", "id"]
    actions = ["scan_selected"]
    actions_detail = ["upload_file", "scan_now", "import_vex", "export_vex"]
    change_form_outer_before_template = "scans/target.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Target]:
        targets = super().get_queryset(request).select_related("project", "upload")
        return with_results(targets).prefetch_related("tags")

    def get_fieldsets(self, request: HttpRequest, obj: Target | None = None) -> list[Any]:
        source = (_("Source"), {"fields": ["tool", "git_url", "git_branch", "credential"]})
        # The people to choose from depend on the project, so a new target starts with the project's list.
        alerts = ["alert_recipients"] if obj else []
        return [(None, {"fields": ["name", "project", "key", "tag_names", *alerts]}), source]

    def save_model(self, request: HttpRequest, obj: Target, form: Any, change: bool) -> None:
        recipients = (
            form.cleaned_data["alert_recipients"] if "alert_recipients" in form.changed_data else None
        )
        save_target(
            obj, by=member_of(request).user, tags=form.cleaned_data["tag_names"], recipients=recipients
        )

    def response_post_save_add(self, request: HttpRequest, obj: Target) -> HttpResponse:
        return redirect(obj.admin_url)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        if target := context["original"]:
            findings = target.findings.all()
            context["result"] = self.result(target)
            context["runs"] = target.runs.order_by("-pk")[:RECENT_RUNS]
            context["open_count"] = findings.filter(state="open", notice=False).count()
            context["needing"] = {
                key: narrow(findings).count() for key, narrow in attention.ATTENTION.items()
            }
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("last result"))
    def result(self, target: Target) -> str:
        return result_badges(target_result(target), target.last_run)

    @admin.display(description=_("last good scan"), ordering="last_run__finished_at")
    def last_scanned(self, target: Target) -> Any:
        return target.last_run and target.last_run.finished_at

    @admin.display(description=_("source"))
    def source(self, target: Target) -> str:
        return target.git_url or str(target.upload or "")

    @admin.display(description=_("tags"))
    def tag_names(self, target: Target) -> str:
        return ", ".join(sorted(tag.name for tag in target.tags.all()))

    @admin.display(description=_("Alert recipients"))
    def alert_recipients(self, target: Target) -> str:
        return ", ".join(labels(target))

    def has_scan_permission(self, request: HttpRequest) -> bool:
        return may(member_of(request), Right.WORK)

    @admin.action(description=_("Scan selected targets"), permissions=["scan"])
    def scan_selected(self, request: HttpRequest, queryset: QuerySet[Target]) -> HttpResponse:
        member, count = member_of(request), queryset.count()

        def start(form: forms.Form) -> HttpResponse:
            if visible(queryset, member, right_for(form.cleaned_data["mode"])).count() < count:
                raise ValidationError({"mode": _("This mode is for the managers of the targets' projects.")})
            return redirect(start_batch(queryset, by=member.user, **form.cleaned_data).admin_url)

        intro = ngettext("%(count)s target is selected.", "%(count)s targets are selected.", count) % {
            "count": count
        }
        return ask(
            request,
            title=_("Scan selected"),
            intro=intro,
            form=BatchForm,
            then=start,
            back=request.get_full_path(),
        )

    @button(_("Upload a file"), right=Right.WORK, icon="upload")
    def upload_file(self, request: HttpRequest, target: Target) -> HttpResponse:
        def store(form: forms.Form) -> HttpResponse:
            file = form.cleaned_data["file"]
            return redirect(
                store_upload(target, name=file.name, stream=file, by=member_of(request).user).admin_url
            )

        title = _("Upload a file to %(target)s") % {"target": target}
        return ask(
            request,
            title=title,
            submit=_("Upload and scan"),
            form=UploadForm,
            then=store,
            back=target.admin_url,
        )

    @button(
        _("Scan now"), right=Right.WORK, icon="radar", shown=lambda row: row.git_url or row.uploads.exists()
    )
    def scan_now(self, request: HttpRequest, target: Target) -> HttpResponse:
        def queue(form: forms.Form) -> HttpResponse:
            return redirect(
                queue_run(target, trigger=Run.Trigger.MANUAL, by=member_of(request).user).admin_url
            )

        intro = _("The latest source of %(target)s will be scanned again.") % {"target": target}
        return ask(request, title=_("Scan now"), intro=intro, then=queue, back=target.admin_url)

    @button(_("Import VEX"), right=Right.WORK, icon="rule", shown=lambda row: row.last_run_id)
    def import_vex(self, request: HttpRequest, target: Target) -> HttpResponse:
        def apply(form: forms.Form) -> HttpResponse:
            file, product = form.cleaned_data["file"], form.cleaned_data["product"]
            outcomes = import_vex(
                target, name=file.name, stream=file, by=member_of(request).user, product=product
            )
            return page(
                request,
                "scans/vex.html",
                title=_("Import VEX"),
                target=target,
                total=len(outcomes),
                matched=sum(outcome.matched for outcome in outcomes),
                outcomes=sorted(outcomes, key=lambda outcome: outcome.matched)[:LISTED_STATEMENTS],
            )

        return ask(request, title=_("Import VEX"), form=VexForm, then=apply, back=target.admin_url)

    @button(_("Download VEX"), right=Right.READ, icon="download", shown=lambda row: row.last_run_id)
    def export_vex(self, request: HttpRequest, target: Target) -> Any:
        return download(request, vex_file, target)
