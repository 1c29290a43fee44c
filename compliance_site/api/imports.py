from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from compliance_site.sheets.importing import Effect, Sheet, import_rows
from compliance_site.sheets.jobs import JOBS
from compliance_site.sheets.versions import VERSIONS
from core.projects.access import may_add
from core.projects.endpoints import route
from core.tenancy.middleware import member_of
from scans.targets import about


class TableFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="CSV or .xlsx.")
    preview = serializers.BooleanField(default=False, help_text="Say what would happen, and change nothing.")


class ImportedRowSerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    cells = serializers.DictField(child=serializers.CharField(allow_blank=True))
    effect = serializers.ChoiceField(Effect.choices)
    error = serializers.CharField(allow_blank=True)


class ImportedTableSerializer(serializers.Serializer[Any]):
    rows = ImportedRowSerializer(many=True)
    ignored_columns = serializers.ListField(child=serializers.CharField())


@route("imports")
@extend_schema(request=TableFileSerializer, responses=ImportedTableSerializer)
class ImportEndpoint(viewsets.ViewSet):
    """Imports every row, or with an error in any of them, none."""

    parser_classes = [parsers.MultiPartParser]

    @action(detail=False, methods=["post"])
    def jobs(self, request: Request) -> Response:
        return self.take(request, JOBS)

    @action(detail=False, methods=["post"])
    def versions(self, request: Request) -> Response:
        return self.take(request, VERSIONS)

    def take(self, request: Request, sheet: Sheet) -> Response:
        if not may_add(member := member_of(request), sheet.model):
            raise PermissionDenied
        given = TableFileSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        keep = not given.validated_data["preview"]
        with about("file"):
            table = sheet.read(given.validated_data["file"])
            outcomes = import_rows(sheet, table.rows, member=member, keep=keep)
            if keep and (failed := [outcome._asdict() for outcome in outcomes if outcome.error]):
                raise ValidationError([_("Row %(row)s: %(error)s") % outcome for outcome in failed])
        return Response(ImportedTableSerializer({"rows": outcomes, "ignored_columns": table.ignored}).data)
