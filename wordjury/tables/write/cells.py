"""A frame's values as the text that an export holds."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Frames: TypeAlias = pd.DataFrame | Iterable[pd.DataFrame]
_BLOCK_ROWS = 50_000


def blocks(frames: Frames) -> Iterator[pd.DataFrame]:
    """A table's consecutive parts, none of them large, and all with the columns of the first."""
    columns = None
    for frame in [frames] if isinstance(frames, pd.DataFrame) else frames:
        if columns is None:
            columns = frame.columns
        elif not frame.columns.equals(columns):
            if len(frame.columns.difference(columns)):
                raise ValueError("a later part of the table has columns that the first lacks")
            frame = frame.reindex(columns=columns)
        for start in range(0, max(len(frame), 1), _BLOCK_ROWS):
            yield frame.iloc[start : start + _BLOCK_ROWS]


def distinct_texts(column: pd.Series) -> tuple[pa.Array, pa.Array, pa.DataType]:
    """Each distinct value as text, each row's place among them, and the type that they had."""
    encoded = pc.dictionary_encode(_arrow(column), null_encoding="encode")
    found = encoded.dictionary
    texts = _times(found) if pa.types.is_timestamp(found.type) else found.cast(pa.large_string())
    return texts.fill_null(""), encoded.indices, found.type


def plain_text(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    elif pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    elif isinstance(value, bool | np.bool_):
        return str(value).lower()
    elif isinstance(value, datetime):
        text = (value.astimezone(UTC) if value.tzinfo else value).isoformat(timespec="milliseconds")
        return text.replace("+00:00", "Z")
    return str(value).encode(errors="replace").decode()


def _arrow(column: pd.Series) -> pa.Array:
    try:
        array = pa.array(column, from_pandas=True)
    except (pa.ArrowException, UnicodeError, OverflowError):
        array = None  # Values of several types.
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if array is not None and pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if (
        array is None
        or pa.types.is_nested(array.type)
        or isinstance(array.type, pa.BaseExtensionType)
    ):
        return pa.array([plain_text(value) for value in column], pa.large_string())
    if pa.types.is_string(array.type) or pa.types.is_null(array.type):
        return array.cast(pa.large_string())
    return array


def _times(times: pa.Array) -> pa.Array:
    """ISO 8601 to the millisecond, in UTC if the zone is known. `strftime` is ten times slower."""
    texts = times.cast(pa.timestamp("ms"), safe=False).cast(pa.large_string())
    texts = pc.binary_replace_slice(texts, 10, 11, "T")
    return pc.binary_replace_slice(texts, 23, 23, "Z") if times.type.tz else texts
