from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.projects.dialogs import ask, button
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence import evidence as rules
from recurrence.admin.doing import EvidenceForm
from recurrence.models.evidence import Evidence


def stands(row: Evidence) -> bool:
    return not hasattr(row, "superseded_by")


@admin.register(Evidence)
class EvidencePage(RecordPage[Evidence]):
    list_display = ["__str__", "job", "round", "added_by", "created_at"]
    list_select_related = ["round__job"]
    list_filter = ["kind", ("round__job__project", ProjectFilter)]
    search_fields = ["file_name", "note", "url"]
    fields = ["job", "round", "file_name", "sha256", "url", "note", "supersedes", "added_by", "created_at"]
    actions_detail = ["download", "supersede", "remove"]

    @admin.display(description=_("job"))
    def job(self, row: Evidence) -> Any:
        return row.round.job

    @button(_("Download"), right=Right.READ, icon="download", shown=lambda row: row.file)
    def download(self, request: HttpRequest, row: Evidence) -> Any:
        return rules.download(row)

    @button(_("Supersede"), right=Right.WORK, icon="swap_horiz", shown=stands)
    def supersede(self, request: HttpRequest, row: Evidence) -> HttpResponse:
        job = row.round.job

        def then(form: EvidenceForm) -> None:
            rules.add_evidence(job, by=member_of(request).user, supersedes=row, **form.cleaned_data)

        intro = _("“%(name)s” stays on record, marked as superseded.") % {"name": row}
        return ask(
            request,
            title=_("Supersede"),
            intro=intro,
            form=EvidenceForm,
            then=then,
            back=job.admin_url,
        )

    @button(_("Remove"), right=Right.WORK, icon="delete", shown=lambda row: stands(row) and not row.sealed)
    def remove(self, request: HttpRequest, row: Evidence) -> HttpResponse:
        intro = _("“%(name)s” will be gone for good.") % {"name": row}
        back = row.round.job.admin_url
        return ask(
            request, title=_("Remove"), intro=intro, then=lambda form: rules.remove_evidence(row), back=back
        )
