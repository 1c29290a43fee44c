"""EMAIL_URL names an SMTP server, or a provider that django-anymail knows."""

from importlib.util import find_spec
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from compliance_site.settings.environment import SITE_URL, env

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
NO_SERVER = ("", "consolemail", "filemail", "memorymail", "dummymail")


def mail_settings(url: str) -> dict[str, Any]:
    """Raises ValueError with a cause that never quotes the URL, since it may hold a password."""
    scheme = url.partition("://")[0].lower()
    if scheme in NO_SERVER:
        return {"EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
    if scheme.startswith("anymail+"):
        return provider_settings(scheme.removeprefix("anymail+"), url.partition("?")[2])
    if scheme not in SMTP_PORTS:
        raise ValueError("it must start with smtp://, smtp+tls://, smtp+ssl:// or anymail+PROVIDER://")
    try:
        parts = urlsplit(url)
        port = parts.port or SMTP_PORTS[scheme]
    except ValueError:
        raise ValueError(
            "the host or port is wrong (write / ? # [ ] in a password as %2F and so on)"
        ) from None
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise ValueError("write it as smtp+tls://user:password@host:587, with nothing after the port")
    return {
        "EMAIL_BACKEND": "django.core.mail.backends.smtp.EmailBackend",
        "EMAIL_HOST": parts.hostname,
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(parts.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(parts.password or ""),
        "EMAIL_USE_TLS": scheme == "smtp+tls",
        "EMAIL_USE_SSL": scheme == "smtp+ssl",
    }


def provider_settings(provider: str, query: str) -> dict[str, Any]:
    if not find_spec("anymail"):
        raise ValueError("a mail provider needs django-anymail: pip install django-anymail")
    if not provider.isidentifier() or provider == "test" or not find_spec(f"anymail.backends.{provider}"):
        raise ValueError(f"django-anymail has no provider named {provider!r}")
    # Keys often hold a plus sign, which a query string would turn into a space.
    options = {f"{provider}_{name}".upper(): value for name, value in parse_qsl(query.replace("+", "%2B"))}
    return {
        "EMAIL_BACKEND": f"anymail.backends.{provider}.EmailBackend",
        # Some providers set the Message-ID themselves, and would otherwise refuse ours.
        "ANYMAIL": options | {"IGNORE_UNSUPPORTED_FEATURES": True},
    }


def default_sender(user: str, site_url: str) -> str:
    """Most servers accept only the signed-in user as the sender."""
    host = urlsplit(site_url).hostname or ""
    domain = host if "." in host and not host[-1].isdigit() else "localhost"
    return f"Duecourse <{user if '@' in user else f'duecourse@{domain}'}>"


EMAIL_URL = env.str("EMAIL_URL", default="").strip()
try:
    _chosen = mail_settings(EMAIL_URL)
except ValueError as _error:
    raise SystemExit(f"EMAIL_URL cannot be used: {_error}.") from None
globals().update(_chosen)

DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", default="") or default_sender(
    _chosen.get("EMAIL_HOST_USER", ""), SITE_URL
)
EMAIL_CONNECTIONS = max(env.int("EMAIL_CONNECTIONS", default=12), 1)
EMAIL_TIMEOUT = env.float("EMAIL_TIMEOUT", default=30)
EMAIL_RETRY_SECONDS = env.float("EMAIL_RETRY_SECONDS", default=60)
