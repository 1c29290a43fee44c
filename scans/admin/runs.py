from typing import Any

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.projects.access import may
from core.projects.dialogs import button
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans.admin.filters import TargetFilter
from scans.admin.responses import download
from scans.attention import WORST_FIRST
from scans.badges import run_badges
from scans.exports import downloads
from scans.models.findings import Finding, FindingEvent
from scans.models.runs import Run
from scans.results import UNFINISHED

LISTED = 50


def changes(run: Run) -> list[dict[str, Any]]:
    """For each kind of change, how many findings had it, and the worst of them."""
    totals = dict(run.events.filter(finding__notice=False).values_list("kind").annotate(Count("pk")))
    findings = Finding.objects.filter(notice=False).order_by(*WORST_FIRST)
    return [
        {
            "kind": kind,
            "total": totals.get(kind, 0),
            "findings": findings.filter(events__run=run, events__kind=kind)[:LISTED]
            if kind in totals
            else [],
        }
        for kind in FindingEvent.Kind
    ]


@admin.register(Run)
class RunPage(RecordPage[Run]):
    list_display = ["__str__", "target", "result", "trigger", "source_name", "coverage", "created_at"]
    list_display_links = ["__str__", "target"]
    list_select_related = ["target"]
    list_filter = [
        "status",
        "trigger",
        "partial",
        ("target__project", ProjectFilter),
        ("target", TargetFilter),
    ]
    search_fields = ["target__name", "source_name"]
    fields = ["target"]
    actions_detail = ["download_upload", "download_components", "download_patch"]
    change_form_template = "scans/run.html"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        run = context["run"] = context["original"]
        context["unfinished"] = run.status in UNFINISHED
        context["changes"] = changes(run)
        context["notices"] = Finding.objects.filter(notice=True, events__run=run).distinct()[:LISTED]
        context["may_work"] = may(member_of(request), Right.WORK, run)
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("result"))
    def result(self, run: Run) -> str:
        return run_badges(run)

    @admin.display(description=_("checked"))
    def coverage(self, run: Run) -> str:
        total = run.checked + run.unchecked
        return f"{run.checked} / {total}" if total else ""

    @button(
        _("Scanned file"), right=Right.READ, icon="download", shown=lambda run: run.upload and run.upload.file
    )
    def download_upload(self, request: HttpRequest, run: Run) -> Any:
        return downloads.upload_file(run)

    @button(
        _("Components (CycloneDX)"), right=Right.READ, icon="download", shown=lambda run: run.inventory_id
    )
    def download_components(self, request: HttpRequest, run: Run) -> Any:
        return download(request, downloads.components_file, run)

    @button(
        _("Patch"), right=Right.READ, icon="download", shown=lambda run: run.fixes.exclude(patch="").exists()
    )
    def download_patch(self, request: HttpRequest, run: Run) -> Any:
        return downloads.patch_file(run)
