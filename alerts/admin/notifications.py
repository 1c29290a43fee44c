from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import action

from alerts import records
from alerts.acknowledging import acknowledge
from alerts.addresses import address_of
from alerts.admin import columns
from alerts.admin.filters import KindFilter, PeriodFilter, ResultFilter, count_cards
from alerts.channels import send_test
from alerts.describing import about
from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Notification
from alerts.retrying import can_resend, can_retry, requeue, resend, retry
from core.projects.access import may, visible
from core.projects.dialogs import ask, button
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


class ResendForm(forms.Form):
    email = forms.EmailField(label=_("Corrected address"), max_length=254)


@admin.register(Notification)
class NotificationPage(RecordPage[Notification]):
    list_display = [
        "created_at",
        columns.subject_matter,
        columns.kind_and_project,
        columns.recipient,
        columns.outcome,
    ]
    list_display_links = ["created_at", columns.subject_matter]
    list_filter = [ResultFilter, KindFilter, PeriodFilter, ("project", ProjectFilter)]
    list_select_related = ["project", "alert"]
    ordering = ["-created_at", "-id"]
    sortable_by = ["created_at"]
    list_per_page = 25
    search_fields = ["recipient_email"]
    search_help_text = _("Search by address")
    fields = ["kind"]
    actions = ["retry_selected"]
    actions_list = ["test_mail"]
    actions_detail = ["acknowledge", "retry", "resend"]
    list_before_template = "alerts/counts.html"
    change_form_template = "alerts/notification.html"

    def get_queryset(self, request: HttpRequest) -> records.Rows:
        return super().get_queryset(request).defer("body", "html", "alert__finding_ids", "alert__facts")

    def get_search_results(self, request: HttpRequest, rows: records.Rows, term: str) -> Any:
        return records.addressed_like(rows, term) if term.strip() else rows, False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response: HttpResponse = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", {})
        if listing := context.get("cl"):
            context["counts"] = count_cards(request, listing)
        return response

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> Any:
        row = kwargs["obj"]
        context |= {"title": str(row), "about": about(row), "badge": columns.result_badge(row)}
        return super().render_change_form(request, context, **kwargs)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return may(member_of(request), Right.PLAN)

    @admin.action(description=_("Retry the selected messages"), permissions=["retry"])
    def retry_selected(self, request: HttpRequest, rows: records.Rows) -> None:
        count = requeue(visible(rows, member_of(request), Right.PLAN))
        told = ngettext(
            "%(count)d message will be tried again.", "%(count)d messages will be tried again.", count
        )
        self.message_user(request, told % {"count": count})

    def has_test_permission(self, request: HttpRequest) -> bool:
        return may(member_of(request), Right.ADMIN)

    @action(description=_("Send a test mail"), icon="send", url_path="test-mail", permissions=["test"])  # type: ignore[untyped-decorator]
    def test_mail(self, request: HttpRequest) -> HttpResponse:
        member = member_of(request)
        return ask(
            request,
            title=_("Send a test mail"),
            intro=_("It goes to %(address)s. Its record shows the server's reply.")
            % {"address": member.user.email},
            then=lambda form: redirect(send_test(address_of(member.user), by=member).admin_url),
            back=reverse("admin:alerts_notification_changelist"),
        )

    @button(
        _("Acknowledge"),
        right=Right.WORK,
        icon="done_all",
        shown=lambda row: row.alert and not row.alert.acknowledged_at,
    )
    def acknowledge(self, request: HttpRequest, row: Notification) -> HttpResponse:
        def confirm(form: forms.Form) -> None:
            acknowledge(row, by=address_of(member_of(request).user), via=Acknowledgement.Via.ADMIN)

        return ask(request, title=_("Acknowledge"), intro=row.subject, then=confirm, back=row.admin_url)

    @button(_("Retry now"), right=Right.PLAN, icon="replay", shown=can_retry)
    def retry(self, request: HttpRequest, row: Notification) -> HttpResponse:
        return ask(
            request, title=_("Retry now"), intro=str(row), then=lambda form: retry(row), back=row.admin_url
        )

    @button(_("Resend to another address"), right=Right.PLAN, icon="forward_to_inbox", shown=can_resend)
    def resend(self, request: HttpRequest, row: Notification) -> HttpResponse:
        return ask(
            request,
            title=_("Resend to another address"),
            intro=_("This sends only this message. Correct the person's or party's address for later ones."),
            form=ResendForm,
            then=lambda form: redirect(resend(row, to=form.cleaned_data["email"]).admin_url),
            back=row.admin_url,
        )
