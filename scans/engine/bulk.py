"""Hand-written SQL for both databases, where building a query would cost more than running it.

Many rows travel as one JSON parameter, so no model is built for any.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models.expressions import RawSQL
from django.db.models.query import RawQuerySet

from core.tenancy.owned import Owned, Row


def as_json(values: Iterable[Any]) -> str:
    return msgspec.json.encode(list(values)).decode()


def moment(time: datetime) -> str:
    return str(connection.ops.adapt_datetimefield_value(time))


def fetch(model: type[Row], pk: int, *, tenant_id: int, lock: bool = False) -> Row:
    ending = "FOR NO KEY UPDATE" if lock and connection.features.has_select_for_update else ""
    sql = f"SELECT * FROM {model._meta.db_table} WHERE id = %s AND tenant_id = %s {ending}"
    row: Row = RawQuerySet(sql, model=model, params=(pk, tenant_id))[0]
    return row


def among(values: Iterable[int] | Iterable[str], sql_type: str = "bigint") -> RawSQL:
    """For an `__in` lookup of any length."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [as_json(values)])
    return RawSQL(f"SELECT unnest(%s::{sql_type}[])", [list(values)])


def json_rows(model: type[Owned], columns: Sequence[str]) -> str:
    """A query that unpacks its one parameter, a JSON list of rows, into these columns of a model."""
    if connection.vendor == "sqlite":
        cells = (f"json_extract(value, '$[{place}]') AS \"{name}\"" for place, name in enumerate(columns))
        return f"SELECT {', '.join(cells)} FROM json_each(%s)"
    types = {field.column: field.cast_db_type(connection) for field in model._meta.fields}
    cells = (f'(value ->> {place})::{types[name]} AS "{name}"' for place, name in enumerate(columns))
    return f"SELECT {', '.join(cells)} FROM jsonb_array_elements(%s::jsonb)"


def insert(
    model: type[Owned], columns: Sequence[str], rows: Iterable[Sequence[Any]], ending: str = "", **same: Any
) -> list[tuple[Any, ...]]:
    """Other columns take their value from `same`, else their default. Gives what `ending` returns."""
    written = (field for field in model._meta.fields if not (field.primary_key or field.generated))
    others = [field for field in written if field.column not in columns]
    database = connections[DEFAULT_DB_ALIAS]
    values = [
        field.get_db_prep_save(
            same[field.attname] if field.attname in same else field.get_default(), database
        )
        for field in others
    ]
    names = ", ".join(f'"{name}"' for name in (*(field.column for field in others), *columns))
    # Without a WHERE, SQLite would read ON CONFLICT as part of a join.
    select = f"SELECT {'%s, ' * len(others)}given.* FROM ({json_rows(model, columns)}) given WHERE true"
    return execute(f"INSERT INTO {model._meta.db_table} ({names}) {select} {ending}", *values, as_json(rows))


def execute(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall()) if cursor.description else []
