from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from compliance_site.people.dialogs import ask_to_remove
from compliance_site.people.leaving import remove_participant
from core.models import Participant, Party
from core.projects.access import holds_everywhere
from core.projects.pages import Page, ProjectFilter
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


@admin.register(Participant)
class ParticipantPage(Page[Participant]):
    fields = ["project", "user", "role", "deputy"]
    list_display = ["user", "project", "role", "deputy"]
    list_filter = [("project", ProjectFilter), "role"]
    list_select_related = ["project", "user"]
    search_fields = ["user__name", "user__email"]
    actions = None

    def get_readonly_fields(self, request: HttpRequest, obj: Participant | None = None) -> list[str]:
        return ["project", "user"] if obj else []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        member, place = member_of(request), self.find(request, object_id, Right.PLAN)
        loses_sight = place.user_id == member.user_id and not holds_everywhere(member, Right.READ)
        return ask_to_remove(
            request,
            place.user,
            places=[place],
            remove=lambda successors: remove_participant(place, successor=successors[place], by=member.user),
            intro=_("They will no longer take part in %(project)s or get its alerts.")
            % {"project": place.project},
            back=reverse("admin:core_project_changelist") if loses_sight else place.project.admin_url,
        )


@admin.register(Party)
class PartyPage(Page[Party]):
    fields = ["project", "name", "role", "email"]
    list_display = ["name", "project", "role", "email"]
    list_filter = [("project", ProjectFilter), "role"]
    list_select_related = ["project", "role"]
    search_fields = ["name", "email"]
