"""Dependency-Track's upload API, so that its users' pipelines work with only the host and key changed."""

from typing import Any
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.models import Membership
from core.projects.access import require, visible
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from scans import pipelines
from scans.api.bom_parsers import FormBom, JsonBom
from scans.models.runs import Run
from scans.models.targets import Target
from scans.results import UNFINISHED, Result, run_result
from scans.uploads import store_upload

documented = extend_schema(tags=["dependency-track"])


@extend_schema_field(str)
class TagsField(serializers.Field[Any, Any, Any, Any]):
    """A form joins them with commas; JSON lists names, or objects with a name."""

    def to_internal_value(self, data: Any) -> list[str]:
        tags = data if isinstance(data, list) else str(data).split(",")
        names = [tag.get("name") if isinstance(tag, dict) else tag for tag in tags]
        return list(
            serializers.ListField(child=serializers.CharField(allow_blank=True)).run_validation(names)
        )


class BomSerializer(serializers.Serializer[Any]):
    bom = serializers.FileField(help_text="A file or a plain field with POST; base64 in JSON with PUT.")
    project = serializers.UUIDField(required=False)
    projectName = serializers.CharField(default="", max_length=255)
    projectVersion = serializers.CharField(default="", max_length=255)
    projectTags = TagsField(required=False)
    autoCreate = serializers.BooleanField(default=False)
    parentUUID = serializers.UUIDField(required=False)
    parentName = serializers.CharField(default="", max_length=255)
    parentVersion = serializers.CharField(default="", max_length=255)

    def to_internal_value(self, data: Any) -> Any:
        # Clients send what they do not use as empty or null.
        return super().to_internal_value(
            {name: value for name, value in data.items() if value not in ("", None)}
        )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "project" not in attrs and not attrs["projectName"]:
            cause = _("Give project, or projectName and projectVersion.")
            raise serializers.ValidationError({"project": cause}, "required")
        return attrs


class TokenSerializer(serializers.Serializer[Run]):
    token = serializers.UUIDField(source="uid")
    projectUuid = serializers.UUIDField(source="target.uid")


class ProgressSerializer(serializers.Serializer[Any]):
    processing = serializers.BooleanField()
    status = serializers.ChoiceField(Run.Status.choices)
    result = serializers.ChoiceField(Result.choices)
    error = serializers.CharField(allow_blank=True)


def target_for(member: Membership, asked: dict[str, Any]) -> Target:
    targets = visible(Target.objects.select_related("project"), member)
    name, version = asked["projectName"], asked["projectVersion"]
    if uid := asked.get("project"):
        if target := pipelines.addressed(targets, uid):
            return target
        raise NotFound(_("No target has %(uid)s as its UUID or key.") % {"uid": uid})
    if target := pipelines.named(targets, name, version):
        return target
    if not asked["autoCreate"]:
        cause = _("No target has the key “%(key)s”. Send autoCreate=true to create it.")
        raise NotFound(cause % {"key": pipelines.key_of(name, version)})
    try:
        parent = pipelines.find_parent(
            member, asked.get("parentUUID"), asked["parentName"], asked["parentVersion"]
        )
    except Http404 as missing:
        raise NotFound(str(missing)) from None
    return pipelines.create_target(member, parent, name, version, asked.get("projectTags", []))


@documented
class BomView(APIView):
    parser_classes = [FormBom, JsonBom]

    @extend_schema(request={FormBom.media_type: BomSerializer}, responses=TokenSerializer)
    def post(self, request: Request) -> Response:
        member = member_of(request)
        require(member, Right.WORK)
        form = BomSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        target = target_for(member, form.validated_data)
        require(member, Right.WORK, target)
        with form.validated_data["bom"] as bom:
            run = store_upload(target, name=bom.name, stream=bom, by=member.user)
        return Response(TokenSerializer(run).data)

    @extend_schema(request={JsonBom.media_type: BomSerializer}, responses=TokenSerializer)
    def put(self, request: Request) -> Response:
        return self.post(request)


@documented
class TokenView(APIView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, token: UUID) -> Response:
        run = get_object_or_404(visible(Run.objects.all(), member_of(request)), uid=token)
        progress = {"status": run.status, "result": run_result(run), "error": run.error}
        return Response(ProgressSerializer({"processing": run.status in UNFINISHED, **progress}).data)


class LookupSerializer(serializers.Serializer[Any]):
    uuid = serializers.UUIDField(read_only=True)
    name = serializers.CharField(max_length=255)
    version = serializers.CharField(max_length=255, default="", allow_blank=True)


@documented
class LookupView(APIView):
    @extend_schema(parameters=[LookupSerializer], responses=LookupSerializer)
    def get(self, request: Request) -> Response:
        query = LookupSerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        targets = visible(Target.objects.all(), member_of(request))
        if not (target := pipelines.named(targets, **query.validated_data)):
            raise Http404
        return Response({"uuid": target.uid, **query.validated_data})
