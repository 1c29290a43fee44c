from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from compliance_site.models.proof import Chain, Seal
from compliance_site.proof.downloading import VERIFIED, PackForm, download
from compliance_site.proof.periods import Period
from core.models import Project
from core.projects.access import visible
from core.projects.dialogs import add_refusal, styled
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of

INTRO = _(
    "One zip for an auditor: a report to read or print,"
    " with the records, mails, evidence and SBOMs behind it."
    " Unzip it and open report.html. A long history can take a minute."
)
FAILED = _(
    "The pack that you downloaded fails verification: a sealed record or file was changed or lost."
    " The verify_pack command names it."
)


@admin.register(Seal)
class SealPage(RecordPage[Seal]):
    list_display = ["position", "project", "kind", "at", "sealed_at", "short_hash"]
    list_select_related = ["project"]
    list_filter = [("project", ProjectFilter)]
    sortable_by: list[str] = []
    fields = ["project", "position", "kind", "record", "at", "sealed_at", "digest", "hash"]
    list_before_template = "proof/heads.html"

    @admin.display(description=_("chain's hash"))
    def short_hash(self, row: Seal) -> str:
        return f"{row.hash[:16]}…"

    def get_ordering(self, request: HttpRequest) -> list[str]:
        return ["-position"] if "project__id__exact" in request.GET else ["-id"]  # each has its index

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        chains = visible(Chain.objects.select_related("project"), member_of(request))
        return super().changelist_view(request, {"chains": chains.order_by("project__name")})

    def get_urls(self) -> list[Any]:
        pack = path("pack/", self.admin_site.admin_view(self.pack), name="compliance_site_seal_pack")
        return [pack, *super().get_urls()]

    def pack(self, request: HttpRequest) -> HttpResponseBase:
        """Not through `ask`, whose transaction would hold SQLite's write lock while the pack is written."""
        member, chosen = member_of(request), request.GET.get("project", "")
        if chosen and not (
            chosen.isdecimal() and visible(Project.objects.filter(pk=chosen[:30]), member).exists()
        ):
            raise Http404
        form = PackForm(member, data=request.POST or None, initial={"project": chosen})
        if form.is_valid():
            given = form.cleaned_data
            try:
                response = download(given["project"], Period(given["from"], given["to"]))
            except ValidationError as refusal:
                add_refusal(form, refusal)
            else:
                if response[VERIFIED] == "false":
                    messages.error(request, FAILED)
                return response
        context = {
            "title": _("Evidence pack"),
            "intro": INTRO,
            "submit": _("Download"),
            "back": reverse("admin:compliance_site_seal_changelist"),
            "form": styled(form),
        }
        return TemplateResponse(request, "core/dialog.html", self.admin_site.each_context(request) | context)
