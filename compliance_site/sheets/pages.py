"""The back office's import page, and "Export" on its lists."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from alerts.models.ledger import Notification
from compliance_site import export
from compliance_site.sheets.importing import Effect, Sheet, has_errors, import_rows
from compliance_site.sheets.jobs import JOBS
from compliance_site.sheets.versions import VERSIONS
from core.projects.access import may_add
from core.projects.dialogs import styled
from core.projects.tables import csv_download
from core.tenancy.middleware import member_of
from recurrence.models.rounds import Round
from scans.models.findings import Finding
from scans.models.runs import Run

SHEETS = {"jobs": JOBS, "versions": VERSIONS}
RECORDS = {"rounds": Round, "notifications": Notification, "runs": Run, "findings": Finding}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("CSV or Excel file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )


def import_page(request: HttpRequest, sheet: Sheet) -> HttpResponse:
    member, opts = member_of(request), sheet.model._meta
    if not may_add(member, sheet.model):
        raise PermissionDenied
    if "template" in request.GET:
        return csv_download(f"{opts.model_name}s.csv", [sheet.heading])
    form = UploadForm(request.POST, request.FILES) if "preview" in request.POST else UploadForm()
    rows = previewed(request)
    ignored: list[str] = []
    if form.is_valid():
        try:
            rows, ignored = sheet.read(form.cleaned_data["file"])
        except ValidationError as refusal:
            form.add_error("file", refusal)
    outcomes = import_rows(sheet, rows, member=member, keep=not form.is_bound) if rows else []
    if outcomes and not form.is_bound and not has_errors(outcomes):
        changed = sum(outcome.effect != Effect.NONE for outcome in outcomes)
        messages.success(
            request, _("Imported. Rows that were new or changed: %(count)s.") % {"count": changed}
        )
        return redirect(f"admin:{opts.app_label}_{opts.model_name}_changelist")
    used = [name for name in sheet.columns if any(name in cells for cells in rows.values())]
    errors_first = sorted(outcomes, key=lambda outcome: outcome.effect != Effect.ERROR)
    context = {
        "title": _("Import %(things)s") % {"things": opts.verbose_name_plural},
        "form": styled(form),
        "heading": sheet.heading,
        "used": [sheet.columns[name][0] for name in used],
        "lines": [(outcome, [outcome.cells.get(name, "") for name in used]) for outcome in errors_first],
        "ignored": ignored,
        "rows": ""
        if has_errors(outcomes)
        else signing.dumps(list(rows.items()), salt=request.path, compress=True),
    }
    return TemplateResponse(request, "back_office/import.html", admin.site.each_context(request) | context)


def previewed(request: HttpRequest) -> dict[int, dict[str, str]]:
    """The rows travel with the form, so that what is imported is what was shown."""
    try:
        return dict(signing.loads(request.POST.get("rows", ""), salt=request.path))
    except signing.BadSignature:
        return {}


def offer_export(kind: str, model: Any) -> None:
    @admin.action(description=_("Export as CSV, for Excel"))
    def export_selected(page: Any, request: HttpRequest, rows: QuerySet[Any]) -> HttpResponse:
        sheet = SHEETS.get(kind)
        lines: Iterable[list[Any]] = (
            chain([sheet.heading], sheet.lines(rows)) if sheet else export.table(kind, rows)
        )
        return csv_download(f"{kind}.csv", lines)

    page = admin.site.get_model_admin(model)
    page.actions = [*(page.actions or ()), export_selected]


for kind, model in {**RECORDS, **{kind: sheet.model for kind, sheet in SHEETS.items()}}.items():
    offer_export(kind, model)

urlpatterns = [
    path(f"import/{kind}/", admin.site.admin_view(import_page), {"sheet": sheet}, name=f"import_{kind}")
    for kind, sheet in SHEETS.items()
]
