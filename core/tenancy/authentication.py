"""Tells the API what the middleware found."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from core.tenancy.middleware import api_key
from core.tenancy.models import User


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if api_key(request) is None:
            return None
        if (member := getattr(request, "member", None)) is None:
            raise AuthenticationFailed(_("This API key is unknown or has expired."))
        return member.user, None

    def authenticate_header(self, request: Request) -> str:
        return "X-Api-Key"


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = KeyAuthentication
    name = "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "X-Api-Key"}


class IsMember(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return getattr(request, "member", None) is not None
