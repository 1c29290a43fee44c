"""The home page. Each number is counted by the same query as the list that it links to."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from alerts.cases.agenda import countdown
from alerts.models.ledger import Notification
from compliance_site.back_office.first_steps import first_steps
from compliance_site.operations.health import troubles
from core.projects.access import visible
from core.projects.charts import Column, bar_chart
from core.projects.listing import COUNT_AHEAD, capped_count
from core.tenancy.middleware import member_of
from recurrence import agenda
from recurrence.models.jobs import Job
from scans import attention
from scans.models.findings import Finding, untriaged
from support_end.mail import time_left
from support_end.models import Version
from support_end.stages import stage_at

WEEKS = 8
ROWS = 6
TIMELINE_DAYS = 365


class Tile(NamedTuple):
    label: StrOrPromise
    number: str
    url: str
    tone: str


class Risk(models.TextChoices):
    EXPLOITED = "exploited", _("Exploited")
    CRITICAL = "critical", _("Critical")
    HIGH = "high", _("High")


def list_url(model: type[models.Model], query: str) -> str:
    return f"{reverse(f'admin:{model._meta.app_label}_{model._meta.model_name}_changelist')}?{query}"


def tile(label: StrOrPromise, rows: QuerySet[Any], query: str, tone: str = "") -> Tile:
    count = capped_count(rows)
    number = f"{count:,}{'+' if count == COUNT_AHEAD else ''}"
    return Tile(label, number, list_url(rows.model, query), tone if count else "")


def finding_trend(findings: QuerySet[Finding]) -> dict[str, Any]:
    """What was open a week ago, two weeks ago and so on, by today's ratings and triage."""
    moments = [timezone.localtime() - timedelta(weeks=back) for back in reversed(range(WEEKS))]
    risky = findings.filter(untriaged(), attention.RISKY, notice=False)
    open_at = [Q(found_at__lte=moment) & (Q(closed_at=None) | Q(closed_at__gt=moment)) for moment in moments]
    weekly = {f"week_{week}": Count("pk", filter=then) for week, then in enumerate(open_at)}
    groups: list[Any] = list(
        risky.filter(Q(closed_at=None) | Q(closed_at__gt=moments[0]))
        .values("exploited", "severity")
        .annotate(**weekly)
    )
    columns = []
    for name, moment in zip(weekly, moments, strict=True):
        parts: dict[models.TextChoices, int] = dict.fromkeys(Risk, 0)
        for group in groups:
            parts[Risk.EXPLOITED if group["exploited"] else Risk(group["severity"])] += group[name]
        columns.append(Column(f"{moment:%m-%d}", list_url(Finding, "attention=high"), parts))
    return bar_chart(columns)


def support_timeline() -> list[dict[str, Any]]:
    today = timezone.localdate()
    versions = Version.objects.filter(support_end__range=(today, today + timedelta(TIMELINE_DAYS)))
    return [
        {
            "version": version,
            "left": time_left(days := version.days_left or 0),
            "share": days * 100 // TIMELINE_DAYS,
            "tone": {"d7": "dc-danger", "d30": "dc-warning"}.get(stage_at(days) or ""),
        }
        for version in versions.select_related("system", "tenant").order_by("support_end")[:ROWS]
    ]


def home(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    member = member_of(request)
    jobs, findings = visible(Job.objects.all(), member), visible(Finding.objects.all(), member)
    failed = visible(Notification.objects.filter(result=Notification.Result.FAILED), member)
    mine = agenda.mine(jobs, member.user).filter(status=Job.Status.PROCESSING)
    listed = jobs.select_related("project")
    return context | {
        "first_steps": first_steps(member),
        "countdown": countdown(member),
        "tiles": [
            tile(_("Exploited findings"), attention.exploited(findings), "attention=exploited", "dc-danger"),
            tile(_("High or critical findings"), attention.high(findings), "attention=high", "dc-high"),
            tile(_("Overdue jobs"), agenda.overdue(jobs), "due=overdue", "dc-danger"),
            tile(_("My open jobs"), mine, "mine=yes&status__exact=processing"),
            tile(_("Jobs coming up"), agenda.upcoming(jobs), "due=upcoming"),
            tile(_("Failed mail"), failed, "result__exact=failed&kind__exact=all", "dc-danger"),
        ],
        "troubles": troubles(member),
        "overdue": agenda.overdue(listed).order_by("overdue_at")[:ROWS],
        "mine": mine.select_related("project").order_by("-pk")[:ROWS],
        "upcoming": agenda.upcoming(listed).order_by("next_due_at")[:ROWS],
        "chart": finding_trend(findings),
        "support_ends": support_timeline(),
    }
