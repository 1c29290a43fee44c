from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.projects.pages import ProjectFilter, RecordPage
from recurrence.models.rounds import Round


@admin.register(Round)
class RoundPage(RecordPage[Round]):
    list_display = ["number", "job", "outcome", "due_at", "finished_at", "completed_by"]
    list_display_links = ["number", "job"]
    list_select_related = ["job"]
    list_filter = ["status", ("job__project", ProjectFilter)]
    sortable_by: list[str] = []
    fields = [
        "job",
        "number",
        "outcome",
        "due_at",
        "started_at",
        "deadline",
        "finished_at",
        "completed_by",
        "skipped",
    ]
    change_form_outer_after_template = "recurrence/round.html"

    @admin.display(description=_("status"))
    def outcome(self, row: Round) -> Any:
        return _("Completed late") if row.late else row.get_status_display()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        row: Round = kwargs["obj"]
        context["answers"] = [(answer.question, answer) for answer in row.answers.select_related("question")]
        context["evidence"] = row.evidence.select_related("superseded_by").order_by("-pk")
        return super().render_change_form(request, context, *args, **kwargs)
