"""Saving a credential, and using it. Its secret reaches only the host that it was entered for."""

from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core.outbound.guard import endpoint_of
from core.outbound.models import Credential
from core.outbound.secrets import decrypt, encrypt

LONGEST_SECRET = 4000


@transaction.atomic
def save_credential(credential: Credential, *, secret: str = "") -> Credential:
    """An empty secret keeps the stored one, unless the host changes."""
    credential.host = _host(credential.host)
    credential.full_clean(exclude=["tenant", "encrypted_secret"])
    stored = Credential.objects.select_for_update().filter(pk=credential.pk).first()
    if secret := secret.strip():
        if not (secret.isascii() and secret.isprintable()):
            raise _refused("secret", _("A secret is one line of ASCII characters."), "invalid")
        credential.encrypted_secret = encrypt(secret)
    elif stored and stored.host == credential.host:
        credential.encrypted_secret = stored.encrypted_secret
    else:
        raise _refused("secret", _("Enter the secret. A new or changed host always needs it."), "required")
    credential.save()
    return credential


def secret_for(credential: Credential, url: str) -> str:
    credential.check_host(url)
    return decrypt(credential.encrypted_secret)


def _host(text: str) -> str:
    """A host, with its port if one was given. People often paste a whole address."""
    url = "https://" + text.strip().split("://")[-1]
    try:
        endpoint = endpoint_of(url)
    except ValidationError:
        raise _refused("host", _("Enter a host name, such as github.com."), "invalid") from None
    return endpoint.netloc if urlsplit(url).port else endpoint.host_in_url


def _refused(field: str, message: str, code: str) -> ValidationError:
    return ValidationError({field: ValidationError(message, code)})
