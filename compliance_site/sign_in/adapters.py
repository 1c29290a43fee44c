"""How django-allauth is fitted to this site."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from alerts.transports import mail_configured
from compliance_site.sign_in.pages import notice
from core.outbound import secrets

log = logging.getLogger(__name__)


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        # Someone who has only single sign-on has nothing to type again, and would be refused for good.
        can = bool(self.get_reauthentication_methods(self.request.user))
        return can and super().is_reauthentication_required(**kwargs)

    def get_reset_password_from_key_url(self, key: str) -> str:
        # Never from the request's Host header, which whoever asks for the reset can choose.
        return f"{settings.SITE_URL}{urlsplit(super().get_reset_password_from_key_url(key)).path}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A reset link belongs to no tenant, so it stays out of the ledger, and whoever asked sees a failure.

        An unknown address gets a mail too, so neither a failure nor the time taken gives an account away.
        """
        cause = _("This site has no mail server. Ask its operator to set a new password for you.")
        if mail_configured():
            try:
                super().send_mail(template_prefix, email, {**context, "site_url": settings.SITE_URL})
            except Exception:  # each mail provider has errors of its own
                log.exception("Could not send a password reset")
                cause = _("The mail server did not take the message. Check the address, or try again later.")
            else:
                return
        raise ImmediateHttpResponse(notice(self.request, _("No mail was sent"), cause))


class SecondFactors(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return secrets.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return secrets.decrypt(encrypted_text)
