"""Admin buttons, and the page on which they ask before they act."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django_stubs_ext import StrOrPromise
from unfold import widgets
from unfold.decorators import action

from core.tenancy.owned import Right

STYLES: list[tuple[type[forms.Widget], list[str]]] = [
    (forms.CheckboxInput, widgets.CHECKBOX_CLASSES),
    (forms.CheckboxSelectMultiple, []),
    (forms.RadioSelect, []),
    (forms.Select, widgets.SELECT_CLASSES),
    (forms.Textarea, widgets.TEXTAREA_CLASSES),
    (forms.Widget, widgets.INPUT_CLASSES),
]
# What a bulk action must post again to reach the same rows.
SELECTION = ("action", "_selected_action", "select_across", "index")


def button(
    label: StrOrPromise, *, right: Right, icon: str, shown: Callable[[Any], object] = bool
) -> Callable[[Callable[..., HttpResponse]], Any]:
    """For `actions_detail`; called with the row. It is reached by GET, so it writes only through `ask`."""

    def decorate(method: Callable[..., HttpResponse]) -> Any:
        @wraps(method)
        def view(page: Any, request: HttpRequest, object_id: str) -> HttpResponse:
            row = request.row = page.find(request, object_id, right)  # type: ignore[attr-defined]
            return method(page, request, row)

        made = action(description=label, icon=icon, url_path=method.__name__.replace("_", "-"))(view)
        made.right, made.shown = right, shown
        return made

    return decorate


def add_refusal(form: forms.BaseForm, refusal: ValidationError) -> None:
    """Show each error at its field; `recurrence.unit` finds the field `unit`."""
    for path, errors in getattr(refusal, "error_dict", {NON_FIELD_ERRORS: [refusal]}).items():
        name = path.rpartition(".")[2]
        form.add_error(name if name in form.fields else None, ValidationError(errors))


def styled(form: forms.BaseForm) -> forms.BaseForm:
    for field in form.fields.values():
        if isinstance(field.widget, forms.FileInput):
            field.widget = widgets.UnfoldAdminFileFieldWidget(field.widget.attrs)
            continue
        classes = next(classes for kind, classes in STYLES if isinstance(field.widget, kind))
        field.widget.attrs.setdefault("class", " ".join(classes))
    return form


def ask(
    request: HttpRequest,
    *,
    title: StrOrPromise,
    then: Callable[[Any], HttpResponse | None],
    back: str,
    form: Callable[..., forms.BaseForm] = forms.Form,
    intro: StrOrPromise = "",
    submit: StrOrPromise = "",
) -> HttpResponse:
    """Show a form; once it is posted and valid, pass it to `then` in a transaction and go `back`."""
    filled = form(data=request.POST, files=request.FILES) if "confirmed" in request.POST else form()
    if filled.is_valid():
        try:
            with transaction.atomic():
                return then(filled) or redirect(back)
        except ValidationError as refusal:
            add_refusal(filled, refusal)
    context = {
        "title": title,
        "object": getattr(request, "row", None),  # for the breadcrumbs
        "intro": intro,
        "submit": submit or title,
        "back": back,
        "form": styled(filled),
        "selection": [(name, value) for name in SELECTION for value in request.POST.getlist(name)],
    }
    return TemplateResponse(request, "core/dialog.html", admin.site.each_context(request) | context)
