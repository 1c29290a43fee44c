"""The stored files that rows name. Several rows may name the same one."""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db.models import FileField, QuerySet


def files_of(tables: Iterable[QuerySet[Any]]) -> set[str]:
    return {
        name
        for rows in tables
        for field in rows.model._meta.fields
        if isinstance(field, FileField)
        for name in rows.values_list(field.name, flat=True)
        if name
    }


def named_files() -> set[str]:
    return files_of(model._base_manager.all() for model in apps.get_models())
