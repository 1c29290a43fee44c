"""What a job's page shows above its plan, and the pages beside it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from core.projects.access import may
from core.projects.dialogs import styled
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence.admin.doing import RoundForm
from recurrence.agenda import is_overdue
from recurrence.calendar import feed_url, revoke_feed
from recurrence.models.jobs import Job
from recurrence.questionnaires import sheet
from recurrence.repeating import set_recurrence
from recurrence.rounds import current_round
from recurrence.summary import PREVIEW, next_dates, nothing_to_scan, summary
from recurrence.timeline import Timeline

EVENTS_PER_PAGE = 15


def overview(request: HttpRequest, job: Job) -> dict[str, Any]:
    works = may(member_of(request), Right.WORK, job)
    return {
        "job": job,
        "summary": summary(job),
        "overdue": is_overdue(job),
        "nothing_to_scan": nothing_to_scan(job),
        "next_dates": next_dates(job),
        "current": current_round(job),
        "assignees": job.assignees.select_related("user"),
        "round_form": works and styled(RoundForm(job)),
        "answers": sheet(job),
        "events": Paginator(Timeline(job), EVENTS_PER_PAGE).get_page(request.GET.get("history")),
    }


def preview(request: HttpRequest) -> HttpResponse:
    """The dates of the recurrence being typed."""
    job, context = Job(tenant=member_of(request).tenant), dict[str, Any]()
    wanted: dict[str, Any] = {name: request.GET.get(name) for name in ("unit", "starts_at", "time_zone")}
    if wanted["unit"] and wanted["starts_at"]:
        try:
            interval = forms.IntegerField(required=False).clean(request.GET.get("interval"))
            set_recurrence(job, wanted | {"interval": 1 if interval is None else interval})
            cadence = job.cadence
            first = cadence.count_until(timezone.now())
            context = {"zone": cadence.zone, "dates": map(cadence.occurrence, range(first, first + PREVIEW))}
        except ValidationError as refusal:
            context = {"refusals": refusal.messages}
    return TemplateResponse(request, "recurrence/preview.html", context)


def calendar(request: HttpRequest) -> HttpResponse:
    member = member_of(request)
    if request.method == "POST":
        revoke_feed(member)
        messages.success(request, _("The old address no longer works."))
        return redirect(request.path)
    context = admin.site.each_context(request) | {"title": _("My calendar"), "address": feed_url(member)}
    return TemplateResponse(request, "recurrence/calendar.html", context)
