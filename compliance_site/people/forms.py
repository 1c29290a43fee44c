from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminEmailInputWidget, UnfoldAdminSelectWidget

from core.models import Tenant, User
from core.tenancy.zones import zone_choices

DEFAULT_ZONE = Tenant._meta.get_field("time_zone").default
AS_THE_TENANT = ("", _("The same as the tenant"))


class TenantForm(forms.ModelForm[Tenant]):
    time_zone = forms.ChoiceField(
        label=_("Time zone"), choices=zone_choices, initial=DEFAULT_ZONE, widget=UnfoldAdminSelectWidget
    )

    class Meta:
        model = Tenant
        fields = ["name", "key", "language", "time_zone"]


class NewTenantForm(TenantForm):
    first_admin = forms.EmailField(
        label=_("First admin's address"),
        help_text=_("With your own address you join at once. Anyone else gets an invitation."),
        widget=UnfoldAdminEmailInputWidget,
    )


class ProfileForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[AS_THE_TENANT, *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"), required=False, choices=lambda: [AS_THE_TENANT, *zone_choices()]
    )

    class Meta:
        model = User
        fields = ["name", "language", "time_zone"]
