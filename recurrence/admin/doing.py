"""The buttons with which people do a job."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.projects.dialogs import ask, button
from core.tenancy.middleware import member_of
from core.tenancy.owned import Right
from recurrence import rounds
from recurrence.evidence import add_evidence
from recurrence.models.jobs import Job
from recurrence.questionnaires import save_answers, sheet
from recurrence.stopping import try_again
from scans.uploads import store_upload


class RoundForm(forms.Form):
    """Names the round that was on screen, in case the next one has started since."""

    number = forms.IntegerField(required=False, widget=forms.HiddenInput)


class EvidenceForm(RoundForm):
    file = forms.FileField(label=_("File"), required=False)
    url = forms.URLField(label=_("Link"), required=False, assume_scheme="https")
    note = forms.CharField(label=_("Note"), required=False, widget=forms.Textarea({"rows": 2}))


class AnswersForm(RoundForm):
    def __init__(self, job: Job, **kwargs: Any) -> None:
        super().__init__(initial={"number": job.round}, **kwargs)
        self.questions = {}
        for question, answer in sheet(job):
            self.questions[name := f"answer_{question.pk}"] = question
            carried = answer and answer.carried_over
            self.fields[name] = forms.CharField(
                label=question.text,
                required=False,
                max_length=20_000,
                initial=answer and answer.text,
                help_text=_("Carried over. Saving confirms it.") if carried else "",
                widget=forms.Textarea({"rows": 2}),
            )


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("A source archive, a lock file, an SBOM or a scanner's report.")
    )


def in_progress(job: Job) -> bool:
    return job.status == Job.Status.PROCESSING


def evidence_form(job: Job, **kwargs: Any) -> EvidenceForm:
    return EvidenceForm(initial={"number": job.round}, **kwargs)


class Doing:
    @button(_("Add evidence"), right=Right.WORK, icon="attach_file")
    def attach(self, request: HttpRequest, job: Job) -> HttpResponse:
        def then(form: EvidenceForm) -> None:
            add_evidence(job, by=member_of(request).user, **form.cleaned_data)
            messages.success(request, _("The evidence is attached."))

        return ask(
            request, title=_("Add evidence"), form=partial(evidence_form, job), then=then, back=job.admin_url
        )

    @button(_("Complete the round"), right=Right.WORK, icon="check", shown=in_progress)
    def complete(self, request: HttpRequest, job: Job) -> HttpResponse:
        def then(form: EvidenceForm) -> None:
            user, given = member_of(request).user, form.cleaned_data
            if given["file"] or given["url"] or given["note"]:
                add_evidence(job, by=user, **given)
            rounds.complete(job, by=user, number=given["number"])
            messages.success(request, _("Round %(number)s is completed.") % {"number": job.round})

        return ask(
            request,
            title=_("Complete the round"),
            form=partial(evidence_form, job),
            then=then,
            back=job.admin_url,
        )

    @button(_("Save the answers"), right=Right.WORK, icon="quiz")
    def answer(self, request: HttpRequest, job: Job) -> HttpResponse:
        def then(form: AnswersForm) -> None:
            given = form.cleaned_data
            texts = {question: given[name] for name, question in form.questions.items() if name in form.data}
            save_answers(job, texts, by=member_of(request).user, number=given["number"])
            messages.success(request, _("The answers are saved."))

        return ask(
            request,
            title=_("Save the answers"),
            form=partial(AnswersForm, job),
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
