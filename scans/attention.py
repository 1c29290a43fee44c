"""The findings that someone should look at now. The dashboard counts what the lists show."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from scans.models.choices import Threshold, severities_at
from scans.models.findings import EXPLOITED_RANK, Finding, untriaged
from scans.severity import RANK

WORST_FIRST = ("-rank", "-id")
# These go by rank, which has an index.
RISKY = Q(rank__gte=RANK["high"])  # at least high, or exploited
EXPLOITED = Q(rank__gte=EXPLOITED_RANK)


def counting(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return findings.filter(untriaged(), state=Finding.State.OPEN, notice=False)


def high(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return counting(findings).filter(RISKY, severity__in=severities_at(Threshold.HIGH))


def exploited(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return counting(findings).filter(EXPLOITED)


# By the value of ?attention=.
ATTENTION = {"high": high, "exploited": exploited}
LABELS = [("high", _("High or critical")), ("exploited", _("Exploited"))]
UNTRIAGED = "untriaged"
TRIAGE_LABELS = [(UNTRIAGED, _("Not triaged")), *Finding.Verdict.choices]


def triaged_as(findings: QuerySet[Finding], verdict: str) -> QuerySet[Finding]:
    return (
        findings.filter(untriaged())
        if verdict == UNTRIAGED
        else findings.filter(~untriaged(), verdict=verdict)
    )
