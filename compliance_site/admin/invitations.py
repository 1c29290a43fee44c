from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from compliance_site.people.dialogs import show_secret
from compliance_site.people.inviting import invite
from core.models import Membership
from core.projects.access import holds_everywhere, require
from core.projects.dialogs import ask, button
from core.projects.pages import Page
from core.tenancy.invitations import Invitation, token_for
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


class InviteForm(forms.Form):
    email = forms.EmailField(label=_("Email address"), max_length=254)
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Membership.Role.choices,
        initial=Membership.Role.MEMBER,
        help_text=_("Admins do everything, auditors read everything, and members see only their projects."),
    )


def send(request: HttpRequest, *, email: str, role: str) -> None:
    invitation = invite(email=email, role=role, by=member_of(request).user)
    messages.success(request, _("%(email)s is invited.") % {"email": invitation.email})


@admin.register(Invitation)
class InvitationPage(Page[Invitation]):
    list_display = fields = readonly_fields = ["email", "role", "invited_by", "expires_at"]
    search_fields = ["email"]
    actions_detail = ["send_again", "show_link"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return super().has_module_permission(request) and holds_everywhere(member_of(request), Right.READ)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_add_permission(request)

    def get_actions_detail(self, request: HttpRequest, object_id: str) -> list[Any]:
        offered = super().get_actions_detail(request, object_id)
        return offered if request.user.is_superuser else offered[:1]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        require(member_of(request), Right.ADMIN)
        return ask(
            request,
            title=_("Invite someone"),
            submit=_("Send the invitation"),
            form=InviteForm,
            then=lambda form: send(request, **form.cleaned_data),
            back=reverse("admin:core_invitation_changelist"),
        )

    @button(_("Send again"), right=Right.ADMIN, icon="send")
    def send_again(self, request: HttpRequest, invitation: Invitation) -> HttpResponse:
        return ask(
            request,
            title=_("Send again"),
            intro=_("The new link works for seven days, and the old one stops working."),
            then=lambda form: send(request, email=invitation.email, role=invitation.role),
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
