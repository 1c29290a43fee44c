import re
from datetime import MAXYEAR, datetime, time
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from scans.models.choices import Mode, Threshold
from scans.models.findings import Finding
from scans.models.targets import BUILTIN, Target
from scans.recipient_fields import RecipientsField
from scans.recipients import listed
from scans.targets import tool_names
from scans.triage.deciding import MAX_REASON

LIFT = "lift"


class TargetForm(forms.ModelForm[Target]):
    tag_names = forms.CharField(
        label=_("Tags"),
        required=False,
        widget=UnfoldAdminTextInputWidget,
        help_text=_("Separated by commas. A schedule can pick targets by tag."),
    )
    tool = forms.ChoiceField(label=_("Tool"), initial=BUILTIN, widget=UnfoldAdminSelectWidget)
    alert_recipients = RecipientsField(
        help_text=_("With nobody listed, only exploited findings are mailed, to the managers.")
    )

    class Meta:
        help_texts = {
            "git_url": _("Leave empty to scan uploaded files."),
            "git_branch": _("Leave empty for the default branch."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        tools = dict.fromkeys([*tool_names(), self.instance.tool])
        fields["tool"].choices = [(tool, _("Built-in") if tool == BUILTIN else tool) for tool in tools]
        if self.instance.pk:
            fields["alert_recipients"].offer(self.instance.project)
            self.initial["tag_names"] = ", ".join(sorted(tag.name for tag in self.instance.tags.all()))
            self.initial["alert_recipients"] = listed(self.instance)

    def clean_tag_names(self) -> list[str]:
        return re.split("[,\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}]", self.cleaned_data["tag_names"])


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("An SBOM, a lock file, a source archive or a scanner's report.")
    )


class VexForm(forms.Form):
    file = forms.FileField(label=_("File"), help_text=_("OpenVEX or CycloneDX VEX."))
    product = forms.CharField(
        label=_("Product"),
        required=False,
        help_text=_("What the document calls this target, if it uses another name."),
    )


class BatchForm(forms.Form):
    mode = forms.ChoiceField(label=_("Mode"), choices=Mode.choices, initial=Mode.REPORT_ONLY)
    threshold = forms.ChoiceField(
        label=_("Threshold"),
        choices=Threshold.choices,
        initial=Threshold.HIGH,
        help_text=_("Shapes the report and the fixes. Alerts go out as always."),
    )


class TriageForm(forms.Form):
    verdict = forms.ChoiceField(
        label=_("Verdict"), choices=[*Finding.Verdict.choices, (LIFT, _("Clear the triage"))]
    )
    reason = forms.CharField(
        label=_("Reason"), required=False, max_length=MAX_REASON, widget=forms.Textarea({"rows": 4})
    )
    expires_at = forms.DateField(
        label=_("Last day"),
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text=_("Optional. Alerts resume after it, or as soon as the finding becomes exploited."),
    )

    def clean_verdict(self) -> str:
        return "" if self.cleaned_data["verdict"] == LIFT else str(self.cleaned_data["verdict"])

    def clean_expires_at(self) -> datetime | None:
        day = self.cleaned_data["expires_at"]
        if day and day.year == MAXYEAR:  # which would overflow on its way to UTC
            return None
        return timezone.make_aware(datetime.combine(day, time(23, 59, 59))) if day else None
