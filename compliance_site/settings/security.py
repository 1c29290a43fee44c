import secrets
from urllib.parse import urlsplit

from filelock import FileLock

from compliance_site.settings.environment import DATA_DIR, SITE_URL, env


def generated_secret() -> str:
    path = DATA_DIR / "secret_key"
    if not path.exists():
        with FileLock(DATA_DIR / "secret_key.lock"):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(50))
                draft.replace(path)
    return path.read_text().strip()


DEBUG = env.bool("DEBUG", default=False)
SECRET_KEY = env.str("SECRET_KEY", default="") or generated_secret()
SECRET_KEY_FALLBACKS = env.list("SECRET_KEY_FALLBACKS", default=[])
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=[urlsplit(SITE_URL).hostname, "127.0.0.1", "localhost"])
ALLOWED_OUTBOUND_HOSTS = env.list("ALLOWED_OUTBOUND_HOSTS", default=[])
