"""A pack as the answer to a request."""

from tempfile import TemporaryFile

from django import forms
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from compliance_site.proof.packing import write_pack
from compliance_site.proof.periods import Period
from compliance_site.proof.verifying import verify
from core.models import Membership, Project
from core.projects.access import visible

VERIFIED = "X-Pack-Verified"


def download(project: Project, period: Period) -> FileResponse:
    """Written to disk first, because a streamed body would be made outside the request's tenant."""
    spool = TemporaryFile()  # noqa: SIM115 (the response closes it)
    write_pack(project, period, spool)
    sound = not verify(spool).problems
    spool.seek(0)
    name = f"{project.key}-evidence-{timezone.localdate()}{'' if sound else '-FAILS-VERIFICATION'}.zip"
    response = FileResponse(spool, as_attachment=True, filename=name, content_type="application/zip")
    response[VERIFIED] = "true" if sound else "false"
    return response


class PackForm(forms.Form):
    project = forms.ModelChoiceField(Project.objects.none(), label=_("Project"))

    def __init__(self, member: Membership, **kwargs: object) -> None:
        super().__init__(**kwargs)  # type: ignore[arg-type]
        self.fields["project"].queryset = visible(Project.objects.order_by("name"), member)  # type: ignore[attr-defined]
        for name, label, empty in (
            ("from", _("First day"), _("Leave empty to start at the beginning.")),
            ("to", _("Last day"), _("Leave empty to include today.")),
        ):
            picker = forms.DateInput({"type": "date"})
            self.fields[name] = forms.DateField(label=label, help_text=empty, required=False, widget=picker)
