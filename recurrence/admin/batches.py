from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from core.projects.dialogs import button
from core.projects.pages import RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence.schedules.report import report_csv, trend
from scans.batches import SUBSETS, add_up, batches_for, runs_for
from scans.models.batches import Batch
from scans.models.choices import Severity


@admin.register(Batch)
class BatchPage(RecordPage[Batch]):
    list_display = ["title", "source", "created_at", "status", "progress", "failed", "findings"]
    list_filter = ["source"]
    search_fields = ["name"]
    list_per_page = 20
    actions_detail = ["csv"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return batches_for(super().get_queryset(request), member_of(request))

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        for batch, totals in add_up(list(changelist.result_list), member_of(request)).items():
            batch.totals = totals  # type: ignore[attr-defined]
        return changelist

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        batch, member = self.find(request, object_id), member_of(request)
        totals, only = add_up([batch], member)[batch], request.GET.get("only", "")
        runs = (
            runs_for(member).filter(SUBSETS.get(only, Q()), batches=batch).select_related("target__project")
        )
        worst_first = runs.order_by("-critical_count", "-high_count", "pk")
        firing = getattr(batch, "firing", None)
        context = {
            "title": str(batch),
            "opts": self.opts,
            "original": batch,
            "totals": totals,
            "severities": [(Severity(name), count) for name, count in totals.findings.items()],
            "only": only,
            "runs": Paginator(worst_first, 50).get_page(request.GET.get("page")),
            "chart": firing and trend(firing.schedule_id, member),
        }
        return TemplateResponse(
            request, "recurrence/batch.html", self.admin_site.each_context(request) | context
        )

    @button(_("Download CSV"), right=Right.READ, icon="download")
    def csv(self, request: HttpRequest, batch: Batch) -> HttpResponse:
        return report_csv(batch, member_of(request))

    @admin.display(description=_("batch"))
    def title(self, batch: Batch) -> str:
        return str(batch)

    @admin.display(description=_("status"))
    def status(self, batch: Any) -> str:
        return str(batch.totals.status.label)

    @admin.display(description=_("finished"))
    def progress(self, batch: Any) -> str:
        return f"{batch.totals.finished_count} / {batch.totals.target_count}"

    @admin.display(description=_("Failed"))
    def failed(self, batch: Any) -> int:
        return int(batch.totals.failed_count)

    @admin.display(description=_("findings"))
    def findings(self, batch: Any) -> str | None:
        counts = (f"{Severity(name).label} {count}" for name, count in batch.totals.findings.items())
        return " · ".join(counts) if batch.totals.completed_count else None
