from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget, UnfoldAdminTextInputWidget

from alerts.addresses import address_of_channel
from alerts.channels import new_secret, save_channel, send_test
from alerts.models.channels import Channel
from core.projects.dialogs import ask, button
from core.projects.pages import Page, ProjectFilter
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right


class ChannelForm(forms.ModelForm[Channel]):
    url = forms.CharField(
        label=_("Address"),
        required=False,
        max_length=2000,
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
        help_text=_(
            "A webhook's https:// address, or an Apprise address such as slack://… or twilio://…."
            " It is never shown again; leave it empty to keep the stored one."
        ),
    )
    secret = forms.CharField(
        label=_("Signing secret"),
        required=False,
        widget=UnfoldAdminTextInputWidget({"autocomplete": "off"}),
        help_text=_(
            "For a webhook. Copy it to the receiver before you save."
            " It is never shown again; leave it empty to keep the stored one."
        ),
    )


@admin.register(Channel)
class ChannelPage(Page[Channel]):
    form = ChannelForm
    fields = ["project", "name", "service", "url", "secret", "enabled"]
    list_display = ["name", "project", "service", "destination", "enabled"]
    list_filter = [("project", ProjectFilter), "service"]
    list_select_related = ["project"]
    actions_detail = ["send_test"]

    def get_fields(self, request: HttpRequest, obj: Channel | None = None) -> list[str]:
        if obj and not self.has_change_permission(request, obj):
            return ["project", "name", "service", "destination", "enabled"]
        return self.fields

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {**super().get_changeform_initial_data(request), "secret": new_secret()}

    def save_model(self, request: HttpRequest, obj: Channel, form: ChannelForm, change: bool) -> None:
        save_channel(obj, url=form.cleaned_data["url"], secret=form.cleaned_data["secret"])

    @button(_("Send a test message"), right=Right.PLAN, icon="send", shown=lambda channel: channel.enabled)
    def send_test(self, request: HttpRequest, channel: Channel) -> HttpResponse:
        def send(form: forms.Form) -> HttpResponse:
            row = send_test(address_of_channel(channel), by=member_of(request), project=channel.project)
            return redirect(row.admin_url)

        return ask(
            request, title=_("Send a test message"), intro=channel.name, then=send, back=channel.admin_url
        )
