from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.decorators import action

from compliance_site.people.dialogs import ask_to_remove
from compliance_site.people.leaving import places_of, remove_member
from core.models import Membership
from core.projects.access import may
from core.projects.pages import Page
from core.tenancy.membership import set_role
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


@admin.register(Membership)
class MemberPage(Page[Membership]):
    """A name, an address and a password are the user's own, so only the role can be changed here."""

    fields = ["name", "email", "role"]
    readonly_fields = ["name", "email"]
    list_display = ["name", "email", "role"]
    list_filter = ["role"]
    list_select_related = ["user"]
    search_fields = ["user__name", "user__email"]
    ordering = ["user__email"]
    actions = None
    actions_list = ["invite_someone"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_invite_permission(self, request: HttpRequest) -> bool:
        return may(member_of(request), Right.ADMIN)

    @admin.display(description=_("name"), ordering="user__name")
    def name(self, member: Membership) -> str:
        return str(member.user)

    @admin.display(description=_("email address"), ordering="user__email")
    def email(self, member: Membership) -> str:
        return member.user.email

    @action(description=_("Invite someone"), icon="person_add", url_path="invite", permissions=["invite"])  # type: ignore[untyped-decorator]
    def invite_someone(self, request: HttpRequest) -> HttpResponse:
        return redirect("admin:core_invitation_add")

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        set_role(obj, role=obj.role)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        leaver = self.find(request, object_id, Right.ADMIN)
        return ask_to_remove(
            request,
            leaver.user,
            places=places_of(leaver),
            remove=lambda successors: remove_member(
                leaver, successors=successors, by=member_of(request).user
            ),
            intro=gettext("They will leave every project here, and their API keys will stop working."),
            back=reverse("admin:core_membership_changelist"),
        )
