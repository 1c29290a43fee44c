from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters

from core.projects.listing import FilterSet
from scans.attention import ATTENTION, LABELS, TRIAGE_LABELS, triaged_as
from scans.models.choices import Severity
from scans.models.findings import Finding, FindingEvent
from scans.search import known_as

Findings = QuerySet[Finding]


class FindingFilters(FilterSet):
    project = filters.UUIDFilter("target__project__uid")
    severity = filters.MultipleChoiceFilter(choices=Severity.choices, distinct=False)
    attention = filters.ChoiceFilter(choices=LABELS, method="needing")
    triage = filters.ChoiceFilter(choices=TRIAGE_LABELS, method="triaged")
    id = filters.CharFilter(method="named", help_text="Any id or alias of the vulnerability.")
    run = filters.UUIDFilter(method="changed", help_text="Only the findings that this run changed.")
    change = filters.ChoiceFilter(choices=FindingEvent.Kind.choices, method="changed")

    class Meta:
        model = Finding
        fields = ("target", "state", "exploited", "notice", "package")

    def needing(self, findings: Findings, name: str, value: str) -> Findings:
        return ATTENTION[value](findings)

    def triaged(self, findings: Findings, name: str, value: str) -> Findings:
        return triaged_as(findings, value)

    def named(self, findings: Findings, name: str, value: str) -> Findings:
        return findings.filter(known_as(value))

    def changed(self, findings: Findings, name: str, value: Any) -> Findings:
        asked = {"run__uid": self.form.cleaned_data["run"], "kind": self.form.cleaned_data["change"]}
        events = FindingEvent.objects.filter(**{lookup: given for lookup, given in asked.items() if given})
        return findings.filter(pk__in=events.values("finding"))
