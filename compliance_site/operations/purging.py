"""Removing projects for good. This is the only code that deletes ledger rows and sealed records.

It follows each model's `project_path`, so a new model needs nothing here. Should a row that stays point at
one that goes, its foreign key fails the commit and nothing is deleted.
"""

from collections.abc import Collection
from typing import Any

from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast

from compliance_site.operations.files import files_of
from compliance_site.operations.retention import drop_unheld_components
from core.models import Project
from core.tenancy.owned import Owned
from scans.models.batches import Batch
from scans.models.targets import Target


def purge(keys: Collection[str], *, confirmed: bool) -> dict[str, int]:
    """Counts what goes, by kind. Call inside the tenant."""
    with transaction.atomic():
        projects = find_projects(keys)
        tables = rows_of(projects)
        files = files_of(tables)
        counts = {str(rows.model._meta.verbose_name_plural): rows.count() for rows in tables}
        if confirmed:
            delete(projects, tables)
    if confirmed:
        for name in files:  # after the commit: a crash here leaves spare files, never rows without theirs
            default_storage.delete(name)
        drop_unheld_components()
    return {kind: count for kind, count in (counts | {"files": len(files)}).items() if count}


def find_projects(keys: Collection[str]) -> list[int]:
    found = dict(Project.objects.select_for_update().filter(key__in=keys).values_list("key", "pk"))
    if unknown := sorted(set(keys) - set(found)):
        raise ValidationError(
            f"This tenant has no project {', '.join(map(repr, unknown))}. Nothing is deleted."
        )
    return list(found.values())


def rows_of(projects: list[int]) -> list[QuerySet[Any]]:
    """Furthest from the project first, because a row is found through the rows between."""
    owned = [model for model in apps.get_models() if issubclass(model, Owned) and not model._meta.proxy]
    paths = {model: model.project_path for model in owned if model.project_path is not None}
    order = sorted(paths, key=lambda model: paths[model].count("__") + bool(paths[model]), reverse=True)
    return [model.objects.filter(**{f"{paths[model] or 'pk'}__in": projects}) for model in order]


def links_to(rows: QuerySet[Any]) -> list[QuerySet[Any]]:
    """Many-to-many links, and the back office's notes of who edited the rows."""
    through = [model for model in apps.get_models(include_auto_created=True) if model._meta.auto_created]
    edits = LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(rows.model),
        object_id__in=rows.values(id_as_text=Cast("pk", CharField())),
    )
    return [edits] + [
        model._base_manager.filter(**{f"{field.name}__in": rows})
        for model in through
        for field in model._meta.fields
        if field.related_model is rows.model
    ]


def delete(projects: list[int], tables: list[QuerySet[Any]]) -> None:
    list(
        Target.objects.select_for_update().filter(project__in=projects)
    )  # waits for scans that are committing
    others = Target.objects.exclude(project__in=projects)
    Batch.objects.filter(runs__target__project__in=projects).exclude(runs__target__in=others).delete()
    for rows in tables:
        for doomed in (*links_to(rows), rows):
            # delete() would load a million rows to honour the PROTECT rules that exist to stop everyone else.
            doomed._raw_delete(doomed.db)
