"""Writing a backup while the product runs.

pg_dump is not used: forced row-level security refuses it to the only role that the product may have.
"""

import os
import shutil
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from compliance_site.operations.backups.manifest import FILES, KEYS, MANIFEST, TABLES, Manifest, schema
from compliance_site.operations.backups.tables import last_id, read_pages, snapshot, tables
from compliance_site.operations.files import named_files
from core.models import Tenant
from core.tenancy.identity import system


def back_up(path: Path) -> tuple[Manifest, list[str]]:
    """Also returns the files that rows name but the storage lacks. Only a whole archive gets the name."""
    if path.exists():
        raise ValidationError(f"{path} exists already.")
    if not path.parent.is_dir():
        raise ValidationError(f"There is no folder {path.parent}.")
    if not Tenant.objects.exists():
        raise ValidationError("There is no tenant, so nothing to back up. Check DATA_DIR and DATABASE_URL.")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise ValidationError("The database is from an older version. Back it up with that one, or migrate.")
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=path.parent) as folder, system("command"):
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)  # it holds the keys
        with draft.open("wb") as stream:
            with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                outcome = fill(archive)
            stream.flush()
            os.fsync(stream.fileno())
        draft.rename(path)
    return outcome


def fill(archive: ZipFile) -> tuple[Manifest, list[str]]:
    manifest = Manifest(timezone.now(), schema(), rows={}, last_ids={}, files=0)
    with snapshot():
        for table, model in tables().items():
            with archive.open(f"{TABLES}{table}.jsonl", "w", force_zip64=True) as member:
                member.writelines(read_pages(model))
            manifest.rows[table] = model._base_manager.count()
            if last := last_id(model):
                manifest.last_ids[table] = last
        names = named_files()
    # Stored files never change, so they need no snapshot. One that is deleted meanwhile is no loss.
    absent = {name for name in sorted(names) if not copy_file(name, archive)}
    manifest.files = len(names) - len(absent)
    archive.writestr(KEYS, "\n".join([settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]))
    archive.writestr(MANIFEST, msgspec.json.encode(manifest))
    return manifest, sorted(absent and absent & named_files())


def copy_file(name: str, archive: ZipFile) -> bool:
    try:
        source = default_storage.open(name)
    except FileNotFoundError:
        return False
    with source, archive.open(FILES + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(source, member)
    return True
