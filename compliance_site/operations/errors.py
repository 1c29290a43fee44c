"""What is answered when no view does: a page for people, and the API's one error shape for scripts."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults
from rest_framework.exceptions import APIException, ParseError


def api_error(request: HttpRequest, status: int, code: str, detail: object) -> JsonResponse | None:
    if not request.path_info.startswith("/api/"):
        return None
    kind = "client_error" if status < 500 else "server_error"
    return JsonResponse(
        {"type": kind, "errors": [{"code": code, "detail": detail, "attr": None}]}, status=status
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    as_json = api_error(request, 400, "parse_error", ParseError.default_detail)
    return as_json or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    as_json = api_error(request, 404, "not_found", _("There is no such address in the API."))
    return as_json or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    return api_error(request, 500, "error", APIException.default_detail) or defaults.server_error(request)
