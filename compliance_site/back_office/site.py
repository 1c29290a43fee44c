from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.sites import UnfoldAdminSite


class BackOffice(UnfoldAdminSite):  # type: ignore[misc]
    index_title = _("What needs me now?")
    index_template = "back_office/home.html"

    def __init__(self) -> None:
        super().__init__()
        self.disable_action("delete_selected")  # it would pass by the rules that guard each deletion

    def has_permission(self, request: HttpRequest) -> bool:
        return getattr(request, "member", None) is not None

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:index")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from alerts.transports import mail_configured  # models are not loaded when this class is

        context: dict[str, Any] = super().each_context(request)
        if member := getattr(request, "member", None):
            context |= {"site_subheader": member.tenant.name, "mail_is_off": not mail_configured()}
        return context
