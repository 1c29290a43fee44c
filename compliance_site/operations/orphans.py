"""Stored files that no row names: what a crash or a pruned upload leaves behind."""

from collections.abc import Iterator
from datetime import datetime

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage

from compliance_site.operations.files import named_files

FOLDERS = ["scans", "evidence"]  # each has a folder per tenant; the rest of the storage is not ours


def contents(folder: str) -> tuple[list[str], list[str]]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []
    return [f"{folder}/{name}" for name in folders], [f"{folder}/{name}" for name in files]


def files_under(folder: str) -> Iterator[str]:
    folders, files = contents(folder)
    yield from files
    for inner in folders:
        yield from files_under(inner)


def orphaned_files(*, before: datetime) -> list[str]:
    named, orphans = named_files(), []
    for folder in (tenant for kind in FOLDERS for tenant in contents(kind)[0]):
        stored = set(files_under(folder))
        old = [name for name in stored - named if default_storage.get_modified_time(name) < before]
        if old and stored.isdisjoint(named):
            raise ValidationError(
                f"No visible row names any file under {folder} in the storage, so nothing is deleted."
                " Check DATABASE_URL. If it is right, remove that folder by hand."
            )
        orphans += old
    return orphans
