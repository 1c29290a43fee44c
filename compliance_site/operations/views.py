"""The two addresses for monitors. Neither shows a tenant's data."""

import logging

from django.conf import settings
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from compliance_site.operations.health import troubles

log = logging.getLogger(__name__)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """A web process can serve as long as it has its database, so only `?strict` fails on other troubles."""
    try:
        codes = [trouble.code for trouble in troubles()]
    except Error as error:
        log.error("The database cannot be used: %s", error)
        return JsonResponse({"status": "down", "troubles": ["database_down"]}, status=503)
    status = 503 if codes and "strict" in request.GET else 200
    return JsonResponse({"status": "degraded" if codes else "ok", "troubles": codes}, status=status)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    # Imported here, since most installations are never scraped.
    from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

    from compliance_site.operations.metrics import Metrics

    return HttpResponse(generate_latest(Metrics()), content_type=CONTENT_TYPE_LATEST)
