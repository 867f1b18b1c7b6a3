"""Plain SQL for the few statements that every answer runs. Building them in the ORM costs more.

Each statement must work on both SQLite and PostgreSQL.
"""

import json
from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import chain
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

Rows = Sequence[Sequence[Any]]
Row = TypeVar("Row", bound=Model)


def rows(query: str, values: Sequence[Any] = ()) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return cursor.fetchall()


def column(query: str, values: Sequence[Any] = ()) -> list[Any]:
    return [value for (value,) in rows(query, values)]


def column_in_index_order(query: str, values: Sequence[Any]) -> list[Any]:
    """Makes PostgreSQL use the index that has the order of the query. There must be one.

    Until it has statistics of a study, it expects one row there, and any index looks as good.
    """
    if connection.vendor != "postgresql":
        return column(query, values)
    # Several statements save round trips, but cannot take values that the server binds.
    filled = connection.ops.compose_sql(query, values)  # type: ignore[attr-defined]
    with connection.cursor() as cursor:
        cursor.execute(f"SET LOCAL enable_sort = off; {filled}; SET LOCAL enable_sort = on")
        cursor.nextset()
        return [value for (value,) in cursor.fetchall()]


def first(model: type[Row], condition: str, values: Sequence[Any]) -> Row | None:
    query = f"SELECT * FROM {model._meta.db_table} WHERE {condition} LIMIT 1"
    return next(iter(model._default_manager.raw(query, list(values))), None)


def run(query: str, values: Sequence[Any] = ()) -> None:
    with connection.cursor() as cursor:
        cursor.execute(query, values)


def prefer_indexes() -> None:
    """For the rest of a transaction that needs few rows.

    PostgreSQL's statistics know nothing of a new study, so it might read whole tables for each
    block. It prices a scan that it still needs so high that it would compile it.
    """
    if connection.vendor == "postgresql":
        run(
            "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off"
        )


def insert(table: str, columns: Sequence[str], values: Rows) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    if _is_worth_joining(values):
        run(f"INSERT INTO {table} ({names}) {_listed(values)}", [*chain(*values)])
    else:
        _run_each(f"INSERT INTO {table} ({names}) VALUES ({marks(columns)})", values)


def update(model: type[Model], columns: Sequence[str], values: Rows) -> None:
    """Each row of `values` is the columns' new values, then the id."""
    table = model._meta.db_table
    if not _is_worth_joining(values):
        changes = ", ".join(f"{column} = %s" for column in columns)
        _run_each(f"UPDATE {table} SET {changes} WHERE id = %s", values)
        return
    # As one JSON text: the driver takes longer over each placeholder than the server over a row.
    names = [*columns, "id"]
    given = json.dumps([dict(zip(names, row, strict=True)) for row in values], default=str)
    changes = ", ".join(f"{column} = v.{column}" for column in columns)
    source = f"json_populate_recordset(NULL::{table}, %s) v"
    run(f"UPDATE {table} t SET {changes} FROM {source} WHERE t.id = v.id", [given])


def _is_worth_joining(values: Rows) -> bool:
    """PostgreSQL plans each statement afresh. SQLite repeats one at almost no cost."""
    return len(values) > 1 and connection.vendor == "postgresql"


def _listed(values: Rows) -> str:
    return "VALUES " + ", ".join([f"({marks(values[0])})"] * len(values))


def _run_each(query: str, values: Rows) -> None:
    if len(values) == 1:
        run(query, values[0])
    elif values:
        with connection.cursor() as cursor:
            cursor.executemany(query, values)


def save(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)`."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    values = [field.get_db_prep_save(getattr(row, field.name), connection) for field in fields]
    update(type(row), names, [[*values, row.pk]])


def marks(values: Collection[Any]) -> str:
    return ", ".join(["%s"] * len(values))


def moment(when: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(when)
