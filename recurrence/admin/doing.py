"""The buttons with which people do a job."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminFileFieldWidget

from core.models import User
from core.projects.dialogs import ask, button
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence import rounds
from recurrence.evidence import add_evidence
from recurrence.models.jobs import Job
from recurrence.questionnaires import save_answers, sheet
from recurrence.stopping import try_again
from scans.uploads import store_upload


class EvidenceForm(forms.Form):
    file = forms.FileField(label=_("File"), required=False, widget=UnfoldAdminFileFieldWidget)
    url = forms.URLField(label=_("Link"), required=False, assume_scheme="https")
    note = forms.CharField(label=_("Note"), required=False, widget=forms.Textarea({"rows": 2}))


class RoundForm(EvidenceForm):
    """Answers and evidence together, so that no button loses what was typed above it."""

    # The round that was on screen, in case the next one has started since.
    number = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, job: Job, **kwargs: Any) -> None:
        super().__init__(initial={"number": job.round}, auto_id="evidence_%s", **kwargs)
        self.job, self.questions = job, {}
        for question, answer in sheet(job) if job.status != Job.Status.COMPLETED else ():
            self.questions[name := f"answer_{question.pk}"] = question
            self.fields[name] = forms.CharField(
                label=question.text,
                required=False,
                max_length=20_000,
                initial=answer and answer.text,
                help_text=_("Carried over. Saving confirms it.") if answer and answer.carried_over else "",
                widget=forms.Textarea({"rows": 2}),
            )
        self.order_fields(list(self.questions))

    def store(self, by: User, *, may_be_empty: bool) -> None:
        given, number = self.cleaned_data, self.cleaned_data["number"]
        if texts := {question: given[name] for name, question in self.questions.items() if name in self.data}:
            save_answers(self.job, texts, by=by, number=number)
        evidence = {name: given[name] for name in EvidenceForm.base_fields}
        if any(evidence.values()) or not (texts or may_be_empty):
            add_evidence(self.job, by=by, number=number, **evidence)


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("A source archive, a lock file, an SBOM or a scanner's report."),
        widget=UnfoldAdminFileFieldWidget,
    )


class Doing:
    @button(_("Add evidence"), right=Right.WORK, icon="attach_file")
    def attach(self, request: HttpRequest, job: Job) -> HttpResponse:
        def then(form: RoundForm) -> None:
            form.store(member_of(request).user, may_be_empty=False)
            messages.success(
                request, _("The answers are saved.") if form.questions else _("The evidence is attached.")
            )

        return ask(
            request, title=_("Add evidence"), form=partial(RoundForm, job), then=then, back=job.admin_url
        )

    @button(_("Complete the round"), right=Right.WORK, icon="check")
    def complete(self, request: HttpRequest, job: Job) -> HttpResponse:
        def then(form: RoundForm) -> None:
            form.store(user := member_of(request).user, may_be_empty=True)
            rounds.complete(job, by=user, number=form.cleaned_data["number"])
            messages.success(request, _("Round %(number)s is completed.") % {"number": job.round})

        return ask(
            request,
            title=_("Complete the round"),
            form=partial(RoundForm, job),
            then=then,
            back=job.admin_url,
        )

    @button(_("Upload and scan"), right=Right.WORK, icon="upload", shown=lambda job: job.target_id)
    def upload(self, request: HttpRequest, job: Job) -> HttpResponse:
        if (target := job.target) is None:
            raise Http404

        def then(form: UploadForm) -> None:
            file = form.cleaned_data["file"]
            store_upload(target, name=file.name, stream=file, by=member_of(request).user)
            messages.success(request, _("The scan is queued."))

        return ask(request, title=_("Upload and scan"), form=UploadForm, then=then, back=job.admin_url)

    @button(_("Try again"), right=Right.PLAN, icon="replay", shown=lambda job: job.error)
    def retry(self, request: HttpRequest, job: Job) -> HttpResponse:
        intro = _("The next tick will try to start its round.")
        return ask(
            request, title=_("Try again"), intro=intro, then=lambda form: try_again(job), back=job.admin_url
        )
