from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from compliance_site.people.dialogs import show_secret
from compliance_site.people.keys import issue_key
from core.models import ApiKey
from core.projects.dialogs import ask, button
from core.projects.pages import RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


@admin.register(ApiKey)
class KeyPage(RecordPage[ApiKey]):
    """Everyone manages their own keys, and sees nobody else's."""

    list_display = ["__str__", "prefix", "created_at", "expires_at"]
    actions_detail = ["revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApiKey]:
        return super().get_queryset(request).filter(membership=member_of(request))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def get_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["name", *self.get_readonly_fields(request, obj), "expires_at"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        return ["prefix", "created_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        obj.membership = member_of(request)
        request.new_key = issue_key(obj)  # type: ignore[attr-defined]

    def response_add(self, request: HttpRequest, obj: ApiKey, post_url_continue: Any = None) -> HttpResponse:
        return show_secret(
            request,
            request.new_key,  # type: ignore[attr-defined]
            title=_("Your new API key"),
            note=_("Copy it now: it is not shown again. Send it in the X-Api-Key header."),
            back=reverse("admin:core_apikey_changelist"),
        )

    @button(_("Revoke"), right=Right.READ, icon="key_off")
    def revoke(self, request: HttpRequest, key: ApiKey) -> HttpResponse:
        def delete(form: Any) -> None:
            key.delete()

        return ask(
            request,
            title=_("Revoke"),
            intro=_("Whatever uses the key %(name)s will stop working at once.") % {"name": key},
            then=delete,
            back=reverse("admin:core_apikey_changelist"),
        )
