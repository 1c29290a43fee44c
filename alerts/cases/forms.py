from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.widgets import INPUT_CLASSES

from alerts.cases.checks import MAX_DRAFT
from alerts.cases.mail import local
from alerts.cases.stages import Filing
from core.projects.dates import read_time


class MomentField(forms.Field):
    """To the minute, in the viewer's zone. A repeated hour is read early, so no deadline slips."""

    def __init__(self, **kwargs: Any) -> None:
        picker = forms.TextInput({"type": "datetime-local", "class": " ".join(INPUT_CLASSES)})
        kwargs["widget"] = picker
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return local(value).replace(" ", "T") if isinstance(value, datetime) else value

    def to_python(self, value: Any) -> datetime | None:
        return read_time(value, timezone.get_current_timezone()) if value else None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (self.prepare_value(initial) or "") != (data or "")


class FilingForm(forms.Form):
    at = MomentField(label=_("Filed at"), required=False, help_text=_("Leave empty for now."))
    reference = forms.CharField(
        label=_("Reference"), required=False, max_length=200, help_text=_("As the portal gave it to you.")
    )


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=MAX_DRAFT, widget=forms.Textarea({"rows": 4}))


def draft_form(filing: Filing, **kwargs: Any) -> forms.Form:
    form = forms.Form(**kwargs)
    for topic in filing.topics:
        form.fields[topic.key] = forms.CharField(
            label=topic.label,
            initial=topic.text,
            required=False,
            max_length=MAX_DRAFT,
            widget=forms.Textarea({"rows": 3}),
            show_hidden_initial=True,  # so that only what this person edited is saved
        )
    return form
