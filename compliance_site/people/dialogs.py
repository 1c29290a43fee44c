"""What the back office asks before it stops jobs or removes someone."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from compliance_site.people.leaving import possible_successors
from compliance_site.people.projects import save_with_status
from core.models import Audit, Participant, Project, User
from core.projects.dialogs import ask
from recurrence.stopping import jobs_stopped_by

LISTED_JOBS = 200


def ask_to_set_status(request: HttpRequest, row: Project | Audit, status: str, *, title: str) -> HttpResponse:
    def change(form: forms.Form) -> None:
        row.status = status
        save_with_status(row)
        messages.success(request, f"{row}: {row.get_status_display()}")

    if status in (Project.Status.ACTIVE, Audit.Status.OPEN):
        intro = _("The jobs that this stopped will repeat again, from their next occurrence.")
    else:
        jobs = jobs_stopped_by(row)
        count = jobs.count()
        context = {"jobs": jobs[:LISTED_JOBS], "count": count, "unlisted": max(count - LISTED_JOBS, 0)}
        intro = render_to_string("people/jobs_to_stop.html", context)
    return ask(request, title=f"{title}: {row}", submit=title, intro=intro, then=change, back=row.admin_url)


class HandoverForm(forms.Form):
    """Asks for a successor in each project where the person has jobs."""

    def __init__(self, places: Iterable[Participant], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.places = {f"project_{place.project_id}": place for place in places}
        for name, place in self.places.items():
            if count := place.jobs.count():
                label = ngettext(
                    "Reassign %(count)d job in %(project)s to",
                    "Reassign %(count)d jobs in %(project)s to",
                    count,
                )
                self.fields[name] = forms.ModelChoiceField(
                    possible_successors(place),
                    label=label % {"count": count, "project": place.project},
                    required=False,
                    empty_label=_("Nobody"),
                    help_text=_("Reminders of a job with no assignee go to the project's managers."),
                )


def ask_to_remove(
    request: HttpRequest,
    person: User,
    *,
    places: Iterable[Participant],
    remove: Callable[[dict[Participant, User | None]], None],
    intro: str,
    back: str,
) -> HttpResponse:
    def then(form: HandoverForm) -> None:
        remove({place: form.cleaned_data.get(name) for name, place in form.places.items()})
        messages.success(request, _("%(name)s was removed.") % {"name": person})

    return ask(
        request,
        title=_("Remove %(name)s") % {"name": person},
        submit=_("Remove"),
        intro=intro,
        form=lambda **kwargs: HandoverForm(places, **kwargs),
        then=then,
        back=back,
    )


def show_secret(
    request: HttpRequest, secret: str, *, title: StrOrPromise, note: StrOrPromise, back: str
) -> HttpResponse:
    """On a page of its own, because a flash message would be kept in a cookie or the session."""
    context = {"secret": secret, "title": title, "note": note, "back": back}
    return TemplateResponse(request, "people/secret.html", admin.site.each_context(request) | context)
