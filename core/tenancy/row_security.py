"""PostgreSQL's second wall: policies that hold even hand-written SQL to the current identity.

The identity travels with every statement as a transaction-local setting, so a pooled connection or a
rolled-back savepoint can never leave another tenant's in place. A superuser role bypasses all of this.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from core.tenancy.identity import identity
from core.tenancy.owned import Owned

POLICY = "tenant_isolation"
# Wrapped so that the planner uses no index for it: on tables without statistics that led to very slow plans.
IN_RANGE = (
    "coalesce(tenant_id BETWEEN (SELECT nullif(current_setting('duecourse.first_tenant', true), '')::bigint)"
    " AND (SELECT nullif(current_setting('duecourse.last_tenant', true), '')::bigint), false)"
)
# These read no rows, and must run alone or inside a failed transaction.
UNSCOPED = re.compile(r"\s*(SAVEPOINT|RELEASE|ROLLBACK|VACUUM|(CREATE|DROP) DATABASE|SET)\b", re.IGNORECASE)


def scope_statement() -> str:
    current = identity()
    first, last = (0, 2**63 - 1) if isinstance(current, str) else (current or "", current or "")
    return (
        f"SELECT set_config('duecourse.first_tenant', '{first}', true),"
        f" set_config('duecourse.last_tenant', '{last}', true);"
    )


def scoped(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    if UNSCOPED.match(sql):
        return execute(sql, params, many, context)
    cursor = context["cursor"].cursor
    if many:
        with transaction.atomic(context["connection"].alias, savepoint=False):
            cursor.execute(scope_statement())
            return execute(sql, params, many, context)
    result = execute(scope_statement() + sql, params, many, context)
    cursor.nextset()
    return result


def carry_identity(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if connection.vendor == "postgresql" and scoped not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, scoped)


def policies() -> Iterator[tuple[str, str]]:
    """Each table of tenant data, with the condition on its visible rows."""
    for model in apps.get_models():
        if issubclass(model, Owned) and not model._meta.proxy:
            table = model._meta.db_table
            yield table, IN_RANGE
            for field in model._meta.local_many_to_many:
                link = field.m2m_db_table()
                yield (
                    link,
                    f"EXISTS (SELECT FROM {table} owner WHERE owner.id = {link}.{field.m2m_column_name()})",
                )


def protect_tables(using: str, **kwargs: Any) -> None:
    """Runs after every migration, so that no new table can be left without its policy."""
    connection = connections[using]
    if connection.vendor != "postgresql":
        return
    with transaction.atomic(using), connection.cursor() as cursor:
        cursor.execute("SELECT tablename FROM pg_policies WHERE policyname = %s", [POLICY])
        protected = {table for (table,) in cursor.fetchall()}
        unprotected = set(connection.introspection.table_names(cursor)) - protected
        for table, condition in policies():
            if table in unprotected:
                cursor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
                cursor.execute(f"CREATE POLICY {POLICY} ON {table} USING ({condition})")
