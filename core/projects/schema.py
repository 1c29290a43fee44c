"""The OpenAPI document, in which every operation may answer with the one error shape."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers


class CauseSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField(help_text="In the caller's language.")
    attr = serializers.CharField(allow_null=True, help_text="The field, such as `recurrence.unit`.")


class ErrorSerializer(serializers.Serializer[Any]):
    type = serializers.ChoiceField(["validation_error", "client_error", "server_error"])
    errors = CauseSerializer(many=True)  # type: ignore[assignment]


REFUSED = OpenApiResponse(ErrorSerializer, "The request was refused, and nothing was changed.")


class Schema(AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        refused = self._get_response_for_code(REFUSED, "4XX", ["application/json"])  # type: ignore[no-untyped-call]
        return super()._get_response_bodies(direction) | {"4XX": refused}
