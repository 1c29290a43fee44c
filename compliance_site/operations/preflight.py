"""Refusing a set-up that would be unsafe, or that would fail only when somebody needs it."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.storage import storages
from django.db.backends.base.base import BaseDatabaseWrapper

BYPASSING_ROLE = "SELECT rolname FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolbypassrls)"
PROPER_ROLE = (
    "CREATE ROLE duecourse LOGIN PASSWORD 'choose one' NOSUPERUSER NOBYPASSRLS;"
    " CREATE DATABASE duecourse OWNER duecourse;"
)


def refuse_bypassing_role(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Runs for every new connection, so there is no way in that skips it."""
    if connection.vendor == "postgresql" and (
        role := connection.connection.execute(BYPASSING_ROLE).fetchone()
    ):
        connection.close()
        raise ImproperlyConfigured(
            f"DATABASE_URL: the role {role[0]} bypasses row-level security, which keeps tenants apart."
            f" Use a plain role that owns its database: {PROPER_ROLE}"
        )


def check_settings() -> None:
    """Each import waits for its setting, so that a default installation starts no slower."""
    if settings.SCAN_TOOLS:
        from scans.external.definitions import defined_tools

        defined_tools()
    if settings.STORAGE_BACKEND or settings.STORAGE_OPTIONS:
        try:
            storages["default"]
        except (ImproperlyConfigured, TypeError) as error:
            raise ImproperlyConfigured(f"STORAGE_BACKEND or STORAGE_OPTIONS: {error}") from None
