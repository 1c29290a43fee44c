"""What a backup holds, and where."""

from datetime import datetime

import msgspec
from django.db.migrations.loader import MigrationLoader

from compliance_site.operations.backups.tables import columns, tables

MANIFEST, KEYS, TABLES, FILES = "manifest.json", "secret_key", "tables/", "files/"


class Schema(msgspec.Struct):
    migrations: list[str]
    columns: dict[str, list[str]]


class Manifest(msgspec.Struct):
    made_at: datetime
    schema: Schema
    rows: dict[str, int]
    last_ids: dict[str, int]
    files: int


def schema() -> Schema:
    """Of this version of the code."""
    return Schema(
        sorted(".".join(node) for node in MigrationLoader(None).graph.nodes),
        {table: [field.attname for field in columns(model)] for table, model in tables().items()},
    )
