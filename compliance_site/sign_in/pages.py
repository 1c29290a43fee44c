"""A member sees account pages inside the back office; anyone else sees them on their own."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise


def framed(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def in_frame(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        response = view(request, **kwargs)
        if isinstance(response, TemplateResponse) and getattr(request, "member", None):
            frame = admin.site.each_context(request) | {"frame": "people/inside.html", "title": _("Profile")}
            response.context_data = frame | (response.context_data or {})
        return response

    return in_frame


def notice(request: HttpRequest, title: StrOrPromise, text: StrOrPromise, status: int = 200) -> HttpResponse:
    return render(request, "people/notice.html", {"heading": title, "text": text}, status=status)
