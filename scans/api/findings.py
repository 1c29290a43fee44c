from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.access import visible
from core.projects.endpoints import ReadEndpoint, Serializer, UidField, route
from core.tenancy.owned import Right
from scans.api.finding_filters import FindingFilters
from scans.api.paging import paged
from scans.attention import WORST_FIRST
from scans.models.findings import Finding
from scans.models.triage import Triage
from scans.triage.deciding import MAX_FINDINGS, MAX_REASON, decide
from scans.triage.verdicts import History, verdict_now


def verdict_field() -> serializers.ChoiceField:
    return serializers.ChoiceField(Finding.Verdict.choices, allow_blank=True, allow_null=True)


class FindingSerializer(Serializer[Finding]):
    project = UidField(source="target.project", read_only=True)
    target_key = serializers.CharField(source="target.key", read_only=True)
    ids = serializers.ListField(child=serializers.CharField(), read_only=True)
    versions = serializers.ListField(child=serializers.CharField(allow_blank=True), read_only=True)
    verdict = serializers.SerializerMethodField()
    verdict_expires_at = serializers.SerializerMethodField()

    class Meta:
        model = Finding
        fields = read_only_fields = (
            *("uid", "project", "target", "target_key", "main_id", "ids", "package", "versions", "line"),
            *("summary", "affected_range", "fixed_version", "severity", "exploited", "notice"),
            *("state", "found_at", "closed_at", "verdict", "verdict_expires_at"),
        )

    @extend_schema_field(verdict_field())
    def get_verdict(self, finding: Finding) -> str | None:
        return verdict_now(finding) or None

    def get_verdict_expires_at(self, finding: Finding) -> datetime | None:
        return finding.verdict_expires_at if verdict_now(finding) else None


class TriageSerializer(Serializer[Triage]):
    class Meta:
        model = Triage
        fields = ("uid", "verdict", "version", "reason", "expires_at", "by", "document", "at")


class DecisionSerializer(serializers.Serializer[Any]):
    """A null verdict lifts the present one."""

    verdict = verdict_field()
    reason = serializers.CharField(default="", allow_blank=True, max_length=MAX_REASON)
    expires_at = serializers.DateTimeField(default=None, allow_null=True)

    def validate_verdict(self, verdict: str | None) -> str:
        return verdict or ""


class BulkDecisionSerializer(DecisionSerializer):
    findings = serializers.ListField(child=serializers.UUIDField(), min_length=1, max_length=MAX_FINDINGS)


class TriagedSerializer(serializers.Serializer[Any]):
    triaged = serializers.IntegerField()


@route("findings")
class FindingEndpoint(ReadEndpoint[Finding]):
    queryset = Finding.objects.select_related("target__project")
    serializer_class = FindingSerializer
    filterset_class = FindingFilters
    ordering = list(WORST_FIRST)
    ordering_fields = ["rank", "package", "found_at", "closed_at"]
    search_fields = ["ids", "package"]

    @extend_schema(responses=TriageSerializer(many=True))
    @action(detail=True, right=Right.WORK, filter_backends=[])
    def triage(self, request: Request, uid: str) -> Response:
        """Every decision about the finding, newest first."""
        finding = self.get_object()
        return paged(self, History(finding.target).of(finding), TriageSerializer)

    @extend_schema(request=DecisionSerializer, responses=FindingSerializer)
    @triage.mapping.post
    def decide(self, request: Request, uid: str) -> Response:
        finding = self.get_object()
        form = DecisionSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        decide([finding], by=self.member.user, **form.validated_data)
        return Response(FindingSerializer(self.get_object()).data)

    @extend_schema(
        operation_id="findings_triage_many", request=BulkDecisionSerializer, responses=TriagedSerializer
    )
    @action(["post"], detail=False, url_path="triage", right=Right.WORK)
    def decide_many(self, request: Request) -> Response:
        """One decision about several findings: about all of them, or none."""
        form = BulkDecisionSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        uids = set(form.validated_data.pop("findings"))
        findings = list(visible(Finding.objects.filter(uid__in=uids), self.member, Right.WORK))
        if unknown := uids - {finding.uid for finding in findings}:
            cause = _("There is no finding %(uid)s.") % {"uid": min(unknown)}
            raise serializers.ValidationError({"findings": cause}, "does_not_exist")
        return Response({"triaged": decide(findings, by=self.member.user, **form.validated_data)})
