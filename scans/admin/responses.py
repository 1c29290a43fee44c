from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from core.tenancy.owned import Row


def page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, template, admin.site.each_context(request) | context)


def download(request: HttpRequest, make: Callable[[Row], FileResponse], row: Row) -> Any:
    """The file, or the row's page again with why there is none."""
    try:
        return make(row)
    except ValidationError as refusal:
        messages.warning(request, refusal.messages[0])
        return redirect(row.admin_url)
