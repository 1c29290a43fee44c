"""Single sign-on. The provider vouches for an address; it decides nothing else."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from requests import RequestException

from compliance_site.sign_in.pages import notice
from core.models import User
from core.tenancy.invitations import open_invitations

log = logging.getLogger(__name__)


def user_for(login: SocialLogin) -> User | None:
    email = next((found.email.lower() for found in login.email_addresses if found.verified), None)
    if email is None:
        return None
    user = User.objects.filter(email=email).first()
    if user is None and open_invitations(email):
        name = login.account.get_provider_account().get_user_data().get("name") or ""
        return User.objects.create_user(email, name=str(name)[:200])
    return user


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """No link to the provider's account is kept, so the address is checked at every sign-in."""
        sociallogin.state["process"] = "login"
        sociallogin.user = user_for(sociallogin)
        if sociallogin.user is None:
            cause = _("Your provider must confirm an address that has an account or an invitation here.")
            raise ImmediateHttpResponse(notice(request, _("You were not signed in"), cause, status=403))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        raise ImmediateHttpResponse(failed(request, details.get("exception") or details.get("error")))


def failed(request: HttpRequest, error: object) -> HttpResponse:
    log.warning("Single sign-on failed: %r", error)
    cause = _("Single sign-on was cancelled, or its provider did not answer properly. Try again.")
    return notice(request, _("You were not signed in"), cause, status=401)


def step(request: HttpRequest, provider_id: str, *, view: Callable[..., HttpResponse]) -> HttpResponse:
    """allauth lets a provider that is down become a server error."""
    if not settings.SOCIALACCOUNT_PROVIDERS:
        raise Http404
    try:
        return view(request, provider_id)
    except RequestException as error:
        return failed(request, error)


login = partial(step, view=views.login)
callback = partial(step, view=views.callback)
