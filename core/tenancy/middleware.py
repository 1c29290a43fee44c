"""Resolves a request's credential to one membership, and serves it inside that tenant."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from core.tenancy.identity import in_tenant, nobody, system
from core.tenancy.members import Membership, digest

SESSION_TENANT = "tenant"


def api_key(request: HttpRequest) -> str | None:
    return request.headers.get("X-Api-Key") if request.path_info.startswith("/api/") else None


def find_member(request: HttpRequest) -> Membership | None:
    members = Membership.objects.select_related("user", "tenant").filter(user__is_active=True).order_by("pk")
    with system("credential"):
        if (secret := api_key(request)) is not None:
            unexpired = Q(api_keys__expires_at=None) | Q(api_keys__expires_at__gt=timezone.now())
            return members.filter(unexpired, api_keys__digest=digest(secret)).first()
        if not request.user.is_authenticated:
            return None
        own = {member.tenant_id: member for member in members.filter(user=request.user)}
    return own.get(request.session.get(SESSION_TENANT, 0)) or next(iter(own.values()), None)


def member_of(request: Any) -> Membership:
    member: Membership | None = getattr(request, "member", None)
    if member is None:
        raise PermissionDenied
    return member


def enter_tenant(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        member = request.member = find_member(request)  # type: ignore[attr-defined]
        if member is None:
            with nobody():
                return get_response(request)
        request.LANGUAGE_CODE = member.language
        with (
            in_tenant(member.tenant_id),
            translation.override(member.language),
            timezone.override(member.time_zone),
        ):
            response = get_response(request)
        response.headers.setdefault("Content-Language", member.language)
        return response

    return middleware
