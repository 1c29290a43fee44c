from typing import Any

from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from compliance_site.people.dialogs import show_secret
from compliance_site.people.inviting import invite
from core.projects.access import holds_everywhere
from core.projects.dialogs import ask, button
from core.projects.pages import Page
from core.tenancy.invitations import Invitation, token_for
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


@admin.register(Invitation)
class InvitationPage(Page[Invitation]):
    list_display = ["email", "role", "invited_by", "expires_at"]
    search_fields = ["email"]
    actions_detail = ["send_again", "show_link"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return super().has_module_permission(request) and holds_everywhere(member_of(request), Right.READ)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_add_permission(request)

    def get_fields(self, request: HttpRequest, obj: Invitation | None = None) -> list[str]:
        return self.list_display if obj else ["email", "role"]

    def get_readonly_fields(self, request: HttpRequest, obj: Invitation | None = None) -> list[str]:
        return self.list_display if obj else []

    def get_actions_detail(self, request: HttpRequest, object_id: str) -> list[Any]:
        offered = super().get_actions_detail(request, object_id)
        return offered if request.user.is_superuser else offered[:1]

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        obj.pk = invite(email=obj.email, role=obj.role, by=member_of(request).user).pk

    @button(_("Send again"), right=Right.ADMIN, icon="send")
    def send_again(self, request: HttpRequest, invitation: Invitation) -> HttpResponse:
        def send(form: Any) -> None:
            invite(email=invitation.email, role=invitation.role, by=member_of(request).user)

        return ask(
            request,
            title=_("Send again"),
            intro=_("The new link works for seven days, and the old one stops working."),
            then=send,
            back=reverse("admin:core_invitation_changelist"),
        )

    @button(_("Show link"), right=Right.ADMIN, icon="link")
    def show_link(self, request: HttpRequest, invitation: Invitation) -> HttpResponse:
        """For a site with no mail server. Whoever has the link can claim the address: operators only."""
        if not request.user.is_superuser:
            raise PermissionDenied
        token = token_for(str(invitation.uid), sent_to=invitation.email)
        return show_secret(
            request,
            settings.SITE_URL + reverse("invitation", args=[token]),
            title=_("Invitation link"),
            note=gettext("Give this link only to %(email)s.") % {"email": invitation.email},
            back=invitation.admin_url,
        )
