"""Filling an empty installation from a backup of either kind of database."""

import os
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction

from compliance_site.operations.backups.manifest import FILES, KEYS, MANIFEST, TABLES, Manifest, schema
from compliance_site.operations.backups.tables import replace_rows, set_last_id, tables
from compliance_site.settings.security import write_keys
from core.models import Tenant, User
from core.tenancy.identity import system

DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError)


def restore(path: Path) -> Manifest:
    """Nothing is written until the whole archive has been checked, and the rows commit together."""
    require_empty()
    manifest, keys = examine(path)
    if manifest.schema != schema():
        raise ValidationError(f"{path} is from another version. Restore it with that one, then upgrade.")
    key_is_given = bool(os.environ.get("SECRET_KEY"))
    if key_is_given and not set(keys) <= {settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS}:
        raise ValidationError(
            "The backup was made with another SECRET_KEY, which its stored credentials need."
            f" Unset SECRET_KEY, or put each line of `unzip -p {path} {KEYS}` in SECRET_KEY"
            " or SECRET_KEY_FALLBACKS."
        )
    call_command("migrate", verbosity=0)
    with ZipFile(path) as archive, system("command"):
        restore_files(archive)
        with transaction.atomic():
            restore_rows(archive, manifest)
            if not key_is_given:
                write_keys(keys)
    return manifest


def require_empty() -> None:
    migrated = Tenant._meta.db_table in connection.introspection.table_names()
    if migrated and (Tenant.objects.exists() or User.objects.exists()):
        raise ValidationError("This installation is not empty. Restore into a new DATA_DIR or database.")


def examine(path: Path) -> tuple[Manifest, list[str]]:
    try:
        with ZipFile(path) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            for table in manifest.rows:
                archive.getinfo(f"{TABLES}{table}.jsonl")
            if sum(name.startswith(FILES) for name in archive.namelist()) != manifest.files:
                raise BadZipFile("files are missing")
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            return manifest, archive.read(KEYS).decode().splitlines()
    except (*DAMAGE, msgspec.DecodeError) as error:
        raise ValidationError(f"{path} is damaged, or is no backup: {error}") from None


def restore_files(archive: ZipFile) -> None:
    for entry in archive.infolist():
        if (name := entry.filename.removeprefix(FILES)) == entry.filename:
            continue
        if default_storage.exists(name):
            if default_storage.size(name) == entry.file_size:
                continue  # a move that keeps its storage
            default_storage.delete(name)  # half of a file, from a restore that was cut short
        with archive.open(entry) as member:
            content = File(member, name)
            content.size = entry.file_size
            default_storage.save(name, content)


def restore_rows(archive: ZipFile, manifest: Manifest) -> None:
    """Foreign keys are checked only at the commit."""
    for table, model in tables().items():
        try:
            with archive.open(f"{TABLES}{table}.jsonl") as pages:
                replace_rows(model, pages)
        except (DataError, IntegrityError, UnicodeError) as error:
            raise ValidationError(f"The database refuses a row of {table}: {error}") from None
        if model._base_manager.count() != manifest.rows[table]:
            raise ValidationError(f"The backup is damaged: {table} should have {manifest.rows[table]} rows.")
    for table, last in manifest.last_ids.items():
        set_last_id(table, last)
