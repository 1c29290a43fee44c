"""The pages behind a message's private link. They need no account."""

from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from alerts.acknowledging import acknowledge, read_link
from alerts.addresses import Address
from alerts.models.alerts import Acknowledgement
from alerts.models.ledger import Notification
from core.tenancy.identity import in_tenant


@csrf_exempt  # the link is the credential, and no cookie is read
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def acknowledgement(request: HttpRequest, token: str) -> HttpResponse:
    """Mail scanners open links, so only the page's button acknowledges."""
    try:
        tenant_id, uid = read_link(token)
    except signing.SignatureExpired:
        return page(request, _("This link has expired"), 410)
    except signing.BadSignature:
        return page(request, _("This link is incomplete or has been altered"), 400)
    with in_tenant(tenant_id):
        if not (row := Notification.objects.filter(uid=uid).select_related("alert").first()) or not row.alert:
            return page(request, _("This alert no longer exists"), 404)
        reader = Address(row.recipient_email, row.recipient_label)
        if request.method == "POST":
            acknowledge(row, by=reader, via=Acknowledgement.Via.LINK)
        given = list(row.alert.acknowledgements.all())
        done = any(each.by == reader.email.lower() for each in given)
        with translation.override(row.language), timezone.override(row.time_zone):
            title = _("The alert is acknowledged") if done else _("Acknowledge this alert")
            return page(request, title, row=row, given=given, done=done)


def private_link(request: HttpRequest, uid: str) -> HttpResponse:
    return page(request, _("This link works only in the recipient's own copy of the message"), 404)


def page(request: HttpRequest, title: str, status: int = 200, **context: Any) -> HttpResponse:
    return render(request, "alerts/link.html", {"title": title, **context}, status=status)
