from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from alerts.cases.checks import MAX_DRAFT, TIMES
from alerts.cases.keeping import REFERENCES, change_case, open_case, record_filing
from alerts.cases.stages import Stage, State
from alerts.models.cases import Case, CaseEvent
from core.projects.access import require
from core.projects.endpoints import CANNOT_MOVE, MemberField, ReadEndpoint, Serializer, route


class FilingSerializer(serializers.Serializer[Any]):
    stage = serializers.ChoiceField(Stage.choices)
    state = serializers.ChoiceField(State.choices, read_only=True)
    due = serializers.DateTimeField(read_only=True, allow_null=True)
    filed_at = serializers.DateTimeField(required=False, allow_null=True, help_text="Now, if left out.")
    reference = serializers.CharField(required=False, allow_blank=True, max_length=200)


class CaseEventSerializer(Serializer[CaseEvent]):
    class Meta:
        model = CaseEvent
        fields = ["uid", "kind", "changes", "by", "at"]


class CaseSerializer(Serializer[Case]):
    owner = MemberField(required=False, help_text="Whoever opens the case, if left out.")
    drafts = serializers.DictField(
        child=serializers.DictField(child=serializers.CharField(allow_blank=True, max_length=MAX_DRAFT)),
        required=False,
        help_text="Texts by stage and field. Those left out stay as they are.",
    )
    early_warning_due = serializers.DateTimeField(read_only=True)
    notification_due = serializers.DateTimeField(read_only=True)
    final_report_due = serializers.DateTimeField(
        read_only=True, allow_null=True, help_text="Null until its clock has started."
    )
    filings = FilingSerializer(many=True, read_only=True)
    events = CaseEventSerializer(many=True, read_only=True)

    class Meta:
        model = Case
        fields = [
            *("uid", "project", "track", "title", "drill", "status", "owner", "findings", "created_at"),
            *TIMES,
            *REFERENCES,
            *("early_warning_due", "notification_due", "final_report_due"),
            *("filings", "drafts", "not_reportable_reason", "events"),
        ]

    def create(self, validated_data: dict[str, Any]) -> Case:
        findings = validated_data.pop("findings", ())
        case = Case(**validated_data)
        require(self.member, case.write_right, case)
        return open_case(case, by=self.member.user, findings=findings)

    def update(self, instance: Case, validated_data: dict[str, Any]) -> Case:
        if validated_data.pop("project", instance.project) != instance.project:
            raise serializers.ValidationError({"project": CANNOT_MOVE})
        return change_case(instance, by=self.member.user, **validated_data)


@route("cases")
class CaseEndpoint(mixins.CreateModelMixin, mixins.UpdateModelMixin, ReadEndpoint[Case]):
    """Reports under Article 14 of the Cyber Resilience Act. A case is never deleted."""

    queryset = Case.objects.select_related("tenant", "project", "owner").prefetch_related(
        "findings", "events"
    )
    serializer_class = CaseSerializer
    filterset_fields = ["project", "track", "status", "drill"]
    ordering_fields = ["aware_at", "created_at"]
    search_fields = ["title", *REFERENCES]

    @extend_schema(request=FilingSerializer, responses=CaseSerializer)
    @action(detail=True, methods=["post"])
    def filings(self, request: Request, uid: str) -> Response:
        """Record that a stage was filed."""
        case = self.get_object()
        given = FilingSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        filing = given.validated_data
        case = record_filing(
            case,
            stage=Stage(filing["stage"]),
            by=self.member.user,
            at=filing.get("filed_at"),
            reference=filing.get("reference", ""),
        )
        return Response(self.get_serializer(case).data)
