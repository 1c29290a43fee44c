"""Moving between one's tenants."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.models import Membership
from core.projects.access import visible
from core.tenancy.identity import in_tenant
from core.tenancy.membership import memberships_of
from core.tenancy.middleware import SESSION_TENANT, member_of
from core.tenancy.owned import Owned


def enter(request: HttpRequest, member: Membership, to: str = "admin:index") -> HttpResponse:
    request.session[SESSION_TENANT] = member.tenant_id
    with translation.override(member.language):
        messages.info(request, _("You are now working in %(tenant)s.") % {"tenant": member.tenant})
    return redirect(to)


@require_POST
@login_required
def switch_tenant(request: Any) -> HttpResponse:
    for member in memberships_of(request.user):
        if member.tenant.key == request.POST.get("tenant"):
            return enter(request, member)
    raise Http404


class FollowLinks(MiddlewareMixin):
    """A link from a mail may point into another of the reader's own tenants: take them there."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        match = request.resolver_match
        if not (isinstance(exception, Http404) and request.method == "GET" and match):
            return None
        page, pk = getattr(match.func, "model_admin", None), match.kwargs.get("object_id", "")
        if not (page and issubclass(page.model, Owned) and pk.isdecimal() and len(pk) < 19):
            return None
        current = member_of(request)
        for member in memberships_of(current.user):
            with in_tenant(member.tenant_id):
                if member != current and visible(page.model.objects.filter(pk=pk), member).exists():
                    return enter(request, member, request.get_full_path())
        return None
