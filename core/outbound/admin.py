from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminPasswordWidget

from core.outbound.credentials import LONGEST_SECRET, save_credential
from core.outbound.models import Credential
from core.projects.pages import Page


class CredentialForm(forms.ModelForm):  # type: ignore[type-arg]
    secret = forms.CharField(
        label=_("Secret"),
        required=False,
        max_length=LONGEST_SECRET,
        widget=UnfoldAdminPasswordWidget(attrs={"autocomplete": "new-password"}),
        help_text=_("A token or password. It is never shown again; leave this empty to keep the stored one."),
    )


@admin.register(Credential)
class CredentialPage(Page[Credential]):
    form = CredentialForm
    list_display = ["name", "host", "username"]
    search_fields = ["name", "key", "host"]

    def get_fields(self, request: HttpRequest, obj: Credential | None = None) -> list[str]:
        secret = ["secret"] if self.has_change_permission(request, obj) else []
        return ["name", "host", "username", *secret, "key"]

    def save_model(self, request: HttpRequest, obj: Credential, form: Any, change: bool) -> None:
        save_credential(obj, secret=form.cleaned_data["secret"])
