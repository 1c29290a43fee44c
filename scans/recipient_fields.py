"""A list of alert recipients as a form field and as an API field."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from core.models import Participant, PartyRole, Project


class RecipientSerializer(serializers.Serializer[Any]):
    """Either a participant's address or a party role's key. Use with many=True."""

    participant = serializers.CharField(required=False, max_length=254)
    party_role = serializers.CharField(required=False, max_length=50)


class RecipientsField(forms.MultipleChoiceField):
    """Takes and gives the entries of `scans.recipients`. Call `offer` once the project is known."""

    widget = UnfoldAdminCheckboxSelectMultipleWidget

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"label": _("Alert recipients"), "required": False, **kwargs})

    def offer(self, project: Project | None) -> None:
        people = Participant.objects.filter(project=project).select_related("user").order_by("user__email")
        self.choices = [
            *((f"participant:{person.user.email}", str(person)) for person in people),
            *(
                (f"party_role:{role.key}", _("Role: %(role)s") % {"role": role})
                for role in PartyRole.objects.all()
            ),
        ]

    def prepare_value(self, value: Any) -> list[str]:
        return [item if isinstance(item, str) else ":".join(*item.items()) for item in value or ()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[dict[str, str]]:
        return [dict([choice.split(":", 1)]) for choice in super().clean(value)]
