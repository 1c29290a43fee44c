"""The form on which a manager plans a job."""

from typing import Any

from django import forms
from django.db.models import Q
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from core.models import Project, User
from core.tenancy.zones import zone_choices
from recurrence.jobs import KEEP, Keep, save_job
from recurrence.models.frequencies import Frequency
from recurrence.models.jobs import Job
from recurrence.questionnaires import asked
from scans.models.targets import Target
from scans.recipient_fields import RecipientsField
from scans.recipients import default_list, listed
from scans.targets import save_target


class LocalTimeInput(widgets.UnfoldAdminTextInputWidget):  # type: ignore[misc]
    input_type = "datetime-local"


class ZoneSelect(widgets.UnfoldAdminSelectWidget):  # type: ignore[misc]
    """Writes its options directly: a template for each of 600 zones took a third of the page's time."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> str:
        zones = ((" selected" if zone == value else "", zone) for zone, _label in self.choices)
        options = format_html_join("", "<option{}>{}</option>", zones)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


class JobForm(forms.ModelForm[Job]):
    project: Project  # set by the page, since it decides most of the choices

    people = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label=_("Assignees"),
        required=False,
        help_text=_("With nobody chosen, reminders go to the project's managers."),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    questions = forms.CharField(
        label=_("Questions"),
        required=False,
        help_text=_("One on each line."),
        widget=widgets.UnfoldAdminTextareaWidget,
    )
    alert_recipients = RecipientsField(
        help_text=_("They are told of new findings. Assignees are not, unless listed.")
    )
    unit = forms.ChoiceField(label=_("Repeats"), required=False, widget=widgets.UnfoldAdminSelectWidget)
    interval = forms.IntegerField(
        label=_("Interval"),
        required=False,
        help_text=_("2 with Weekly means every other week."),
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    # Text, because it is read in the job's zone and not the viewer's.
    starts_at = forms.CharField(
        label=_("Start time"),
        required=False,
        help_text=_("The first due time, in the job's zone. Nothing repeats without one."),
        show_hidden_initial=True,
        widget=LocalTimeInput,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"), required=False, choices=zone_choices, widget=ZoneSelect
    )
    auto_execute = forms.BooleanField(
        label=_("Auto-execute"),
        required=False,
        help_text=_("Scan the latest source whenever a round starts."),
        widget=widgets.UnfoldBooleanSwitchWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        job, project = self.instance, self.project
        job.project = project
        fields: dict[str, Any] = self.fields
        offered = Frequency.objects.filter(Q(enabled=True) | Q(code=job.unit if job.repeats else ""))
        fields["unit"].choices = [("", _("Does not repeat")), *((unit.code, str(unit)) for unit in offered)]
        fields["people"].queryset = User.objects.filter(pk__in=project.participants.values("user")).order_by(
            "email"
        )
        fields["audit"].queryset = project.audits.order_by("name")
        fields["target"].queryset = project.targets.filter(Q(jobs=None) | Q(pk=job.target_id)).order_by(
            "name"
        )
        fields["target"].empty_label = _("A new target, named after the job")
        fields["alert_recipients"].offer(project)
        if "project" in fields:
            fields["project"].queryset = Project.objects.filter(pk=project.pk)
            fields["project"].empty_label = None
        self.initial = {**self.shown(job), **self.initial, "project": project.pk}

    def shown(self, job: Job) -> dict[str, Any]:
        return {
            "people": list(job.assignees.values_list("user", flat=True)) if job.pk else [],
            "questions": "\n".join(map(str, asked(job))) if job.pk else "",
            "alert_recipients": listed(job.target) if job.target else default_list(job.project),
            "unit": job.unit if job.repeats else "" if job.pk else job.project.default_frequency,
            "interval": job.interval,
            "starts_at": job.anchor[:16],
            "time_zone": job.time_zone or job.tenant.time_zone,
            "auto_execute": job.auto_execute,
        }

    def recurrence(self) -> dict[str, Any] | Keep | None:
        job, given, changed = self.instance, self.cleaned_data, set(self.changed_data)
        auto_execute = given["auto_execute"] and job.kind == Job.Kind.SCAN
        if not given["unit"]:
            if given["starts_at"] and "starts_at" in changed and not job.repeats:
                raise forms.ValidationError(
                    {"unit": _("Choose how often it repeats, or clear the start time.")}
                )
            return None
        if not (job.repeats or given["starts_at"] or auto_execute or "unit" in changed):
            return KEEP  # the unit was only preselected
        wanted = {"unit": given["unit"], "time_zone": given["time_zone"], "auto_execute": auto_execute}
        wanted["interval"] = 1 if given["interval"] is None else given["interval"]
        # An untouched start time is not sent, so that a form opened long ago cannot bring an old one back.
        if "starts_at" in changed and not (job.anchor and given["starts_at"] == job.anchor[:16]):
            wanted["starts_at"] = given["starts_at"]
        elif "time_zone" in changed:
            wanted["starts_at"] = job.anchor[:19]
        return wanted

    def store(self, by: User) -> None:
        """Fields of another kind of job are hidden, so what they hold is dropped."""
        job, given, recipients = self.instance, self.cleaned_data, None
        if job.kind == Job.Kind.SCAN:
            if job.target is None:
                job.target = save_target(Target(project=job.project, name=job.name), by=by)
            # Choosing an existing target must not wipe its list with one that was never touched.
            recipients = given["alert_recipients"] if "alert_recipients" in self.changed_data else None
        else:
            job.target, job.completes_itself = None, False
        questions = given["questions"].splitlines() if job.kind == Job.Kind.QUESTIONNAIRE else []
        save_job(
            job,
            by=by,
            assignees=given["people"],
            recurrence=self.recurrence(),
            questions=questions,
            recipients=recipients,
        )
