"""Exports that open rightly in Excel, pandas and R, and that `read_table` reads back unchanged."""

import codecs
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordjury.errors import InputError
from wordjury.tables.escaping import escape
from wordjury.tables.texts import end_to_end, joined
from wordjury.tables.write.cells import Frames, blocks, distinct_texts, plain_text
from wordjury.tables.write.latex import latex_table
from wordjury.tables.write.spreadsheet import xlsx_bytes

__all__ = ["csv_chunks", "latex_table", "write_table", "xlsx_bytes"]


def csv_chunks(frames: Frames, *, separator: str = ",", header: bool = True) -> Iterator[bytes]:
    """One table from its consecutive parts, in UTF-8 with the mark that Excel needs."""
    for number, frame in enumerate(blocks(frames)):
        if number == 0:
            names = pa.array([plain_text(name) for name in frame.columns], pa.large_string())
            line = separator.join(_guarded(names).to_pylist()) + "\n"
            yield codecs.BOM_UTF8 + (line.encode() if header else b"")
        if not frame.empty:
            yield _lines(frame, separator)


def write_table(frames: Frames, path: str | os.PathLike[str]) -> None:
    """Write CSV, or by the ending TSV, xlsx or LaTeX. The file is whole or not there."""
    with _whole(Path(path)) as file:
        ending = Path(path).suffix.lower()
        if ending == ".xlsx":
            file.write(xlsx_bytes(frames))
        elif ending == ".tex":
            file.write(latex_table(pd.concat(blocks(frames))).encode())
        else:
            separator = "\t" if ending in (".tsv", ".tab") else ","
            file.writelines(csv_chunks(frames, separator=separator))


def write_text(text: str, path: Path) -> None:
    with _whole(path) as file:
        file.write(text.encode())


@contextmanager
def _whole(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only once all of it is written."""
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout.
            with path.open("wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(path.resolve())
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"the file cannot be written: {error.strerror}", file=path) from error


def _lines(frame: pd.DataFrame, separator: str) -> bytes:
    columns = []
    for place, (_, column) in enumerate(frame.items(), 1):
        texts, codes, kind = distinct_texts(column)
        texts = _guarded(texts) if pa.types.is_large_string(kind) else texts
        if place == frame.shape[1]:
            texts = joined(texts, "\n")
        columns.append(texts.take(codes))
    return end_to_end(joined(*columns, between=separator))


def _guarded(texts: pa.Array) -> pa.Array:
    """Safe from being run as a formula, and quoted wherever some reader might split it."""
    texts = escape(texts)
    needs_quotes = pc.match_substring_regex(texts, r'[",;\t\r\n\x00]|^[ #]| $')
    if not needs_quotes.true_count:
        return texts
    inner = pc.replace_substring(pc.replace_substring(texts, '"', '""'), "\0", "\ufffd")
    return pc.if_else(needs_quotes, joined('"', inner, '"'), texts)


def stamped(table: pd.DataFrame, simulated: bool) -> pd.DataFrame:
    """A table to hand out. If it rests on simulated responses, a column says so."""
    return table.assign(simulated=True) if simulated and "simulated" not in table else table
