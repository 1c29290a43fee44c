import os
import secrets
from urllib.parse import urlsplit

from filelock import FileLock

from compliance_site.settings.api import CORS_ALLOWED_ORIGINS
from compliance_site.settings.environment import DATA_DIR, SITE_URL, env

KEY_FILE = DATA_DIR / "secret_key"  # one key a line: the one in use, then any earlier ones


def write_keys(keys: list[str]) -> None:
    draft = KEY_FILE.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text("\n".join(keys))
    draft.replace(KEY_FILE)


def stored_keys() -> list[str]:
    if not KEY_FILE.exists():
        with FileLock(DATA_DIR / "secret_key.lock"):
            if not KEY_FILE.exists():
                write_keys([secrets.token_urlsafe(50)])
    if not (keys := KEY_FILE.read_text().split()):
        raise SystemExit(f"{KEY_FILE} is empty. Put the key back from a backup, or delete it for a new key.")
    return keys


if not os.access(DATA_DIR, os.W_OK | os.X_OK):
    raise SystemExit(f"DATA_DIR cannot be used: this user may not write to {DATA_DIR}.")
try:
    SECRET_KEY, *_earlier = [key] if (key := env.str("SECRET_KEY", default="")) else stored_keys()
except OSError as _error:
    raise SystemExit(f"DATA_DIR cannot be used: {_error.filename}: {_error.strerror}.") from None
SECRET_KEY_FALLBACKS = [*_earlier, *env.list("SECRET_KEY_FALLBACKS", default=[])]

_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname:
    raise SystemExit("SITE_URL cannot be used: write it as https://duecourse.example.com.")

DEBUG = env.bool("DEBUG", default=False)
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]", *env.list("ALLOWED_HOSTS", default=[])]
ALLOWED_OUTBOUND_HOSTS = env.list("ALLOWED_OUTBOUND_HOSTS", default=[])
CSRF_TRUSTED_ORIGINS = [f"{_site.scheme}://{_site.netloc}", *CORS_ALLOWED_ORIGINS]

if _site.scheme == "https":
    # Neither gunicorn nor waitress is given a certificate, so an https site stands behind a proxy.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|metrics)/?$"]  # monitors ask each process directly
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = env.int("HSTS_SECONDS", default=365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
