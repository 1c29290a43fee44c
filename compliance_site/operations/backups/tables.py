"""Rows as JSON, a page to a line, which reads the same into SQLite and PostgreSQL."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import AutoField, BinaryField, Field, Model

PAGE_ROWS = 1000
PAGE_BLOBS = 10  # a component list can take megabytes


def tables() -> dict[str, type[Model]]:
    """Link tables come last, because their policy admits a row only once its owner is there."""
    models = sorted(
        apps.get_models(include_auto_created=True), key=lambda each: bool(each._meta.auto_created)
    )
    return {model._meta.db_table: model for model in models if not model._meta.proxy}


def columns(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if not field.generated]


@contextmanager
def snapshot() -> Iterator[None]:
    """Read as of one moment. `atomic` will not do: on SQLite it would hold up every writer."""
    connection.ensure_connection()
    postgres = connection.vendor == "postgresql"
    connection.connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ" if postgres else "BEGIN DEFERRED")
    try:
        yield
    finally:
        connection.connection.rollback()


def as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def read_pages(model: type[Model]) -> Iterator[bytes]:
    fields = columns(model)
    size = PAGE_BLOBS if any(isinstance(field, BinaryField) for field in fields) else PAGE_ROWS
    key = fields.index(model._meta.pk)
    rest = rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    while page := list(rest[:size]):
        yield json.dumps(page, default=as_text).encode() + b"\n"
        rest = rows.filter(pk__gt=page[-1][key])


def replace_rows(model: type[Model], pages: Iterable[bytes]) -> None:
    """By SQL, since saving would renew time stamps and send signals. COPY is refused under the policies."""
    database, fields = connections[DEFAULT_DB_ALIAS], columns(model)
    table = database.ops.quote_name(model._meta.db_table)
    names = ", ".join(database.ops.quote_name(str(field.column)) for field in fields)
    insert = f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"

    def stored(field: "Field[Any, Any]", value: object) -> object:
        return None if value is None else field.get_db_prep_save(field.to_python(value), database)

    with database.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table}")  # what the migrations seeded
        for page in pages:
            cursor.executemany(insert, [list(map(stored, fields, row)) for row in json.loads(page)])  # type: ignore[arg-type]


def last_id(model: type[Model]) -> int | None:
    """The last id given out. A deleted row's must not be used again: the ledger's keys may still hold it."""
    if not isinstance(model._meta.pk, AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
        else:
            query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
        cursor.execute(query, [model._meta.db_table])
        found: int | None = cursor.fetchone()[0]
    return found


def set_last_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
