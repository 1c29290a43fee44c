from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from unfold.decorators import action

from alerts import records
from alerts.acknowledging import acknowledge
from alerts.addresses import address_of
from alerts.admin.filters import KindFilter, PeriodFilter, ResultFilter
from alerts.channels import send_test
from alerts.describing import about
from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Notification
from alerts.retrying import can_resend, can_retry, requeue, resend, retry
from core.projects.access import may, visible
from core.projects.dialogs import ask, button
from core.projects.listing import COUNT_AHEAD
from core.projects.pages import ProjectFilter, RecordPage
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right

TONES = {"sent": "success", "failed": "danger", "pending": "warning"}
TWO_LINES = '{}<br><span class="dc-muted">{}</span>'
BADGE = '<span class="dc-badge dc-{}">{}</span> '


class ResendForm(forms.Form):
    email = forms.EmailField(label=_("Corrected address"), max_length=254)


@admin.register(Notification)
class NotificationPage(RecordPage[Notification]):
    list_display = ["created_at", "subject_matter", "kind", "project", "recipient", "outcome", "response"]
    list_display_links = ["created_at", "subject_matter"]
    list_filter = [ResultFilter, KindFilter, PeriodFilter, ("project", ProjectFilter)]
    list_select_related = ["project", "alert"]
    ordering = ["-created_at", "-id"]
    sortable_by = ["created_at"]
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

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response: HttpResponse = super().changelist_view(request, extra_context)
        context = getattr(response, "context_data", {})
        if listing := context.get("cl"):
            counts: Any = records.counts(listing.get_queryset(request, [ResultFilter.parameter_name]))
            context["counts"] = [
                {
                    "label": label,
                    "number": f"{counts[name]:,}{'+' * (counts[name] >= COUNT_AHEAD)}",
                    "tone": TONES.get(name) if counts[name] else None,
                    "url": listing.get_query_string({ResultFilter.parameter_name: result}),
                    "current": request.GET.get(ResultFilter.parameter_name) == result,
                }
                for name, result, label in (
                    ("all", None, _("All")),
                    ("sent", "sent", _("Sent")),
                    ("failed", "failed", _("Failed")),
                )
            ]
        return response

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **kwargs: Any) -> Any:
        row = kwargs["obj"]
        context |= {"title": str(row), "about": about(row), "badge": self.outcome(row, explained=False)}
        return super().render_change_form(request, context, **kwargs)

    @admin.display(description=_("about"))
    def subject_matter(self, row: Notification) -> str:
        return format_html(TWO_LINES, *about(row))

    @admin.display(description=_("recipient"))
    def recipient(self, row: Notification) -> str:
        return format_html(
            TWO_LINES, row.recipient_label or "-", "" if row.channel_uid else row.recipient_email
        )

    @admin.display(description=_("result"))
    def outcome(self, row: Notification, explained: bool = True) -> str:
        badge = format_html(BADGE, TONES[row.result], row.get_result_display())
        return (
            format_html(TWO_LINES, badge, Truncator(row.error_text).chars(40))
            if explained and row.error
            else badge
        )

    @admin.display(description=_("response"))
    def response(self, row: Notification) -> str:
        if not row.alert:
            return ""
        steps = [
            (row.alert.escalated_at, "danger", _("Escalated")),
            (row.alert.acknowledged_at, "success", _("Acknowledged")),
        ]
        return format_html_join("", BADGE, [(tone, label) for at, tone, label in steps if at])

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
