"""Reading many rows as NumPy columns.

The database joins each column into one JSON array. Fetching a Python object for every cell would
take three times as long as the query itself.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.db import connection

from survey.participation import sql

if TYPE_CHECKING:
    from numpy.typing import NDArray

Types = Mapping[str, str]  # NumPy's, by column: "i8" and "?" take no nulls; "f8" and "O" do
Columns = dict[str, "NDArray[Any]"]


def read_columns(query: str, values: Sequence[Any], types: Types) -> Columns:
    """The query's columns that `types` names."""
    [(text,)] = sql.rows(_joined(query, types), values)
    return _parsed(text, types)


def read_spans(query: str, spans: Sequence[tuple[int, int]], types: Types) -> Iterator[Columns]:
    """The query's result for each span, whose ends it knows as `span.column1` and `span.column2`.

    It is one statement, and so one moment of the database, however long the reading takes.
    """
    listed = ", ".join(f"({low:d}, {high:d})" for low, high in spans)
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT ({_joined(query, types)}) FROM (VALUES {listed}) span")
        while row := cursor.fetchone():
            yield _parsed(row[0], types)


def _joined(query: str, types: Types) -> str:
    """One text, with a line for each column."""
    lines = " || '\n' || ".join(_array(f'"{name}"', type) for name, type in types.items())
    return f"SELECT {lines} FROM ({query}) found"


def _array(column: str, type: str) -> str:
    if connection.vendor == "postgresql":
        value = f"CAST({column} AS INTEGER)" if type == "?" else column
        return f"COALESCE(CAST(array_to_json(array_agg({value})) AS TEXT), '[]')"
    if type == "f8":  # SQLite's JSON would round it to 15 digits.
        column = f"json(NULLIF(quote({column}), 'NULL'))"
    return f"json_group_array({column})"


def _parsed(text: str, types: Types) -> Columns:
    import numpy as np

    columns = {}
    for (name, type), line in zip(types.items(), text.split("\n"), strict=True):
        if type in ("i8", "?"):
            columns[name] = np.fromstring(line[1:-1], "i8", sep=",").astype(type, copy=False)
        else:
            columns[name] = np.array(json.loads(line), type)
    return columns
