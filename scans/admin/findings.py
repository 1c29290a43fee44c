from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from core.projects.access import may, visible
from core.projects.dialogs import ask, button
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans.admin.filters import AttentionFilter, ShowFilter, TargetFilter, TriageFilter
from scans.admin.forms import TriageForm
from scans.admin.responses import page
from scans.attention import WORST_FIRST
from scans.badges import severity_badges, standing_badges
from scans.models.findings import Finding
from scans.search import search
from scans.triage.deciding import MAX_FINDINGS, decide
from scans.triage.verdicts import History, verdict_now

LISTED_EVENTS = 50


def ask_verdict(request: HttpRequest, findings: Iterable[Finding], *, intro: str, back: str) -> HttpResponse:
    def record(form: forms.Form) -> None:
        count = decide(findings, by=member_of(request).user, **form.cleaned_data)
        done = ngettext("Recorded for %(count)s finding.", "Recorded for %(count)s findings.", count)
        messages.success(request, done % {"count": count})

    return ask(
        request, title=_("Triage"), submit=_("Save"), intro=intro, form=TriageForm, then=record, back=back
    )


@admin.register(Finding)
class FindingPage(RecordPage[Finding]):
    list_display = ["vulnerability", "rating", "held", "fixed_version", "target", "standing"]
    list_select_related = ["target"]
    list_filter = [
        ShowFilter,
        AttentionFilter,
        "severity",
        "exploited",
        TriageFilter,
        ("target__project", ProjectFilter),
        ("target", TargetFilter),
    ]
    search_fields = ["ids", "package"]
    search_help_text = _("Vulnerability or package")
    ordering = list(WORST_FIRST)
    fields = ["target"]
    actions = ["triage_selected"]
    actions_detail = ["triage"]
    change_form_template = "scans/finding.html"

    def get_urls(self) -> list[URLPattern]:
        return [
            path("search/", self.admin_site.admin_view(self.where), name="scans_finding_search"),
            *super().get_urls(),
        ]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup in ("events__run", "events__kind") or bool(
            super().lookup_allowed(lookup, value, request)
        )

    def has_triage_permission(self, request: HttpRequest) -> bool:
        return may(member_of(request), Right.WORK)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        finding = context["finding"] = context["original"]
        context["may_work"] = may(member_of(request), Right.WORK, finding)
        context["silenced"] = verdict_now(finding)
        context["decisions"] = History(finding.target).of(finding)
        context["events"] = finding.events.select_related("run").order_by("-pk")[:LISTED_EVENTS]
        return super().render_change_form(request, context, *args, **kwargs)

    def where(self, request: HttpRequest) -> HttpResponse:
        member, text = member_of(request), request.GET.get("q", "").replace("\0", "").strip()[:500]
        answer = search(member, text) if text else None
        return page(request, "scans/search.html", title=_("Where do we have this?"), text=text, answer=answer)

    @admin.display(description=_("severity"), ordering="rank")
    def rating(self, finding: Finding) -> str:
        return severity_badges(finding)

    @admin.display(description=_("vulnerability"), ordering="main_id")
    def vulnerability(self, finding: Finding) -> str:
        return format_html('<span class="whitespace-nowrap">{}</span>', Truncator(finding.main_id).chars(40))

    @admin.display(description=_("package"), ordering="package")
    def held(self, finding: Finding) -> str:
        return format_html(
            '{} <span class="dc-muted">{}</span>', finding.package, ", ".join(finding.versions)
        )

    @admin.display(description=_("state"))
    def standing(self, finding: Finding) -> str:
        return standing_badges(finding)

    @button(_("Triage"), right=Right.WORK, icon="gavel")
    def triage(self, request: HttpRequest, finding: Finding) -> HttpResponse:
        return ask_verdict(request, [finding], intro=f"{finding} · {finding.target}", back=finding.admin_url)

    @admin.action(description=_("Triage selected findings"), permissions=["triage"])
    def triage_selected(self, request: HttpRequest, queryset: QuerySet[Finding]) -> HttpResponse:
        findings = visible(queryset, member_of(request), Right.WORK)
        count = findings.count()
        intro = ngettext("%(count)s finding is selected.", "%(count)s findings are selected.", count) % {
            "count": count
        }
        return ask_verdict(request, findings[: MAX_FINDINGS + 1], intro=intro, back=request.get_full_path())
