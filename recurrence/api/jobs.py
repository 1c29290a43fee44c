from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from core.projects.endpoints import WriteEndpoint, route
from core.projects.listing import FilterSet
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence import agenda, rounds
from recurrence.api.evidence import JOINED, EvidenceSerializer, InRoundSerializer, NewEvidenceSerializer
from recurrence.api.plans import JobSerializer
from recurrence.api.work import EventSerializer, JobRunSerializer, NewAnswersSerializer, SheetSerializer
from recurrence.evidence import add_evidence
from recurrence.jobs import delete_job
from recurrence.models.evidence import Evidence
from recurrence.models.jobs import Job
from recurrence.questionnaires import save_answers, sheet
from recurrence.runs import runs_of
from recurrence.stopping import try_again
from recurrence.timeline import Timeline
from scans.api.runs import RunEndpoint


class JobFilters(FilterSet):
    due = filters.ChoiceFilter(choices=[(name, name) for name in agenda.DUE], method="by_due")
    mine = filters.BooleanFilter(method="by_assignee")

    class Meta:
        model = Job
        fields = ["key", "project", "audit", "target", "upstream", "kind", "status", "repeats"]

    def by_due(self, jobs: QuerySet[Job], name: str, value: str) -> QuerySet[Job]:
        return agenda.DUE[value](jobs)

    def by_assignee(self, jobs: QuerySet[Job], name: str, value: bool) -> QuerySet[Job]:
        own = agenda.mine(jobs, member_of(self.request).user)
        return own if value else jobs.exclude(pk__in=own)


@route("jobs")
class JobEndpoint(WriteEndpoint[Job]):
    """Managers plan jobs; any participant may do them."""

    queryset = Job.objects.prefetch_related(
        "project",
        "audit",
        "upstream",
        "assignees__user",
        "questions",
        "target__recipients__user",
        "target__recipients__party_role",
    )
    serializer_class = JobSerializer
    filterset_class = JobFilters
    ordering_fields = ["name", "key", "next_due_at", "last_run_at", "created_at"]
    search_fields = ["name", "key"]

    def perform_destroy(self, instance: Job) -> None:
        delete_job(instance)

    def given(self, kind: type[serializers.Serializer[Any]]) -> Any:
        serializer = kind(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def page_of(self, rows: Any, kind: type[serializers.Serializer[Any]]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(kind(page, many=True, context=self.get_serializer_context()).data)

    @extend_schema(request=InRoundSerializer)
    @action(detail=True, methods=["post"], right=Right.WORK)
    def complete(self, request: Request, uid: str) -> Response:
        """Complete the current round. The job goes on repeating."""
        job = self.get_object()
        rounds.complete(job, by=self.member.user, **self.given(InRoundSerializer))
        return Response(self.get_serializer(job).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, uid: str) -> Response:
        """Hand a job that was set aside back to the tick."""
        try_again(job := self.get_object())
        return Response(self.get_serializer(job).data)

    @extend_schema(responses=EvidenceSerializer(many=True))
    @action(detail=True, right=Right.WORK, filter_backends=[])
    def evidence(self, request: Request, uid: str) -> Response:
        """The evidence of every round, newest first."""
        rows = Evidence.objects.filter(round__job=self.get_object()).select_related(*JOINED)
        return self.page_of(rows.order_by("-created_at", "-pk"), EvidenceSerializer)

    @extend_schema(request=NewEvidenceSerializer, responses={201: EvidenceSerializer})
    @evidence.mapping.post
    def attach(self, request: Request, uid: str) -> Response:
        """Add a file (as multipart), a link or a note to the current round."""
        added = add_evidence(self.get_object(), by=self.member.user, **self.given(NewEvidenceSerializer))
        return Response(EvidenceSerializer(added).data, status.HTTP_201_CREATED)

    @extend_schema(responses=SheetSerializer)
    @action(detail=True, right=Right.WORK)
    def answers(self, request: Request, uid: str) -> Response:
        """The questions, with their answers in the current round. Earlier answers are under rounds/."""
        job = self.get_object()
        lines = [{"question": question, "answer": answer} for question, answer in sheet(job)]
        return Response(SheetSerializer({"round": job.round, "answers": lines}).data)

    @extend_schema(request=NewAnswersSerializer, responses=SheetSerializer)
    @answers.mapping.post
    def answer(self, request: Request, uid: str) -> Response:
        """Answer some of the questions. This does not complete the job."""
        job, given = self.get_object(), self.given(NewAnswersSerializer)
        texts = {line["question"]: line["text"] for line in given["answers"]}
        save_answers(job, texts, by=self.member.user, number=given.get("number"))
        return self.answers(request, uid)

    @extend_schema(responses=JobRunSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def runs(self, request: Request, uid: str) -> Response:
        """The runs of every round, newest first."""
        return self.page_of(runs_of(self.get_object(), RunEndpoint.queryset), JobRunSerializer)

    @extend_schema(responses=EventSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def timeline(self, request: Request, uid: str) -> Response:
        """Rounds, runs and evidence in one list, newest first."""
        return self.page_of(Timeline(self.get_object(), RunEndpoint.queryset), EventSerializer)
