from typing import Any

from compliance_site.settings.environment import DATA_DIR, env

SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
    # One scan touches more pages than the default cache holds, and would start a checkpoint by itself.
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-16000; PRAGMA wal_autocheckpoint=16000",
}


def database_settings(url: str) -> dict[str, Any]:
    """Exits with a cause that never quotes the URL, since it may hold a password."""
    if not url:
        sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "db.sqlite3")}
        return sqlite | {"OPTIONS": SQLITE_OPTIONS}
    if url.startswith("sqlite:///"):
        return dict(env.db_url_config(url), OPTIONS=SQLITE_OPTIONS)
    if not url.startswith(("postgres://", "postgresql://")):
        raise SystemExit(
            "DATABASE_URL cannot be used: it must start with postgres://, or be empty for SQLite."
        )
    try:
        postgres = env.db_url_config(url)
    except ValueError:
        postgres = {}
    if not postgres.get("NAME"):
        raise SystemExit(
            "DATABASE_URL cannot be used: write it as postgres://user:password@host:5432/database"
            " (and / ? # [ ] in a password as %2F and so on)."
        )
    return dict(postgres, OPTIONS={"connect_timeout": 10, **postgres.get("OPTIONS", {})})


DATABASES = {
    "default": {
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        # A named cursor would outlive the transaction that carries its tenant.
        "DISABLE_SERVER_SIDE_CURSORS": True,
        **database_settings(env.str("DATABASE_URL", default="").strip()),
    }
}

MEDIA_ROOT = DATA_DIR / "uploads"
STORAGE_BACKEND = env.str("STORAGE_BACKEND", default="")
STORAGE_OPTIONS = env.json("STORAGE_OPTIONS", default={})
STORAGES = {
    "default": {
        "BACKEND": STORAGE_BACKEND or "django.core.files.storage.FileSystemStorage",
        "OPTIONS": STORAGE_OPTIONS,
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
