"""Secrets at rest, under keys derived from SECRET_KEY and its fallbacks."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(text: str) -> str:
    try:
        return _cipher().decrypt(text).decode()
    except InvalidToken:
        raise ValidationError(
            _("The stored secret cannot be read, because SECRET_KEY has changed. Enter the secret again."),
            code="undecryptable",
        ) from None


def _cipher() -> MultiFernet:
    keys = (
        salted_hmac("duecourse.secrets", "", secret=secret, algorithm="sha256").digest()
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    )
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in keys])
