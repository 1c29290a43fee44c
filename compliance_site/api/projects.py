from collections import defaultdict
from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from compliance_site.people.projects import save_project, save_with_status
from core.models import Audit, Project
from core.projects.access import require
from core.projects.endpoints import Serializer, UidField, WriteEndpoint, route
from core.tenancy.owned import Right
from recurrence.models.jobs import Job
from recurrence.stopping import jobs_stopped_by
from scans.models.targets import Recipient
from scans.recipient_fields import RecipientSerializer
from support_end.models import System


class DefaultRecipients(serializers.ListSerializer[Any]):
    @cached_property
    def by_project(self) -> dict[int, list[dict[str, str]]]:
        """One query serves a whole list of projects."""
        entries = defaultdict(list)
        for row in Recipient.objects.filter(target=None).select_related("user", "party_role"):
            entries[row.project_id].append(row.entry)
        return entries

    def get_attribute(self, instance: Project) -> list[dict[str, str]]:
        return self.by_project[instance.pk]


class ProjectSerializer(Serializer[Project]):
    alert_recipients = DefaultRecipients(
        child=RecipientSerializer(), required=False, help_text="The list that new targets start with."
    )
    systems = UidField(many=True, queryset=System.objects.all(), required=False)

    class Meta:
        model = Project
        fields = [
            "uid",
            "key",
            "name",
            "status",
            "framework",
            "default_frequency",
            "exploited_ack_hours",
            "other_ack_hours",
            "alert_recipients",
            "systems",
        ]

    def store(self, row: Project, /, **others: Any) -> None:
        save_project(row, by=self.member.user, recipients=others.get("alert_recipients"))
        if "systems" in others:
            row.systems.set(others["systems"])


class AuditSerializer(Serializer[Audit]):
    class Meta:
        model = Audit
        fields = ["uid", "project", "key", "name", "status"]

    def store(self, row: Audit, /, **others: Any) -> None:
        save_with_status(row)


class JobToStopSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["uid", "key", "name", "next_due_at"]


class EndsJobs(WriteEndpoint[Any]):
    filterset_fields: list[str] = []
    search_fields = ["key", "name"]
    ordering_fields = ["key", "name", "status"]

    @extend_schema(responses=JobToStopSerializer(many=True), filters=False)
    @action(detail=True, url_path="jobs-to-stop")
    def jobs_to_stop(self, request: Request, uid: str) -> Response:
        """The jobs that will stop repeating if this is closed, completed or archived."""
        jobs = self.paginate_queryset(jobs_stopped_by(self.get_object()).order_by("pk"))
        return self.get_paginated_response(JobToStopSerializer(jobs, many=True).data)


@route("projects")
class ProjectEndpoint(EndsJobs):
    queryset = Project.objects.prefetch_related("systems")
    serializer_class = ProjectSerializer
    filterset_fields = ["key", "status", "framework"]

    def perform_destroy(self, instance: Project) -> None:
        require(self.member, Right.ADMIN)
        instance.delete()


@route("audits")
class AuditEndpoint(EndsJobs):
    queryset = Audit.objects.select_related("project")
    serializer_class = AuditSerializer
    filterset_fields = ["project", "key", "status"]
