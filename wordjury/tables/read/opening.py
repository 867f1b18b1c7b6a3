"""From a path, an upload or a DataFrame to rows of text."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wordjury.charsets import decode, encoding_of, legacy_notes
from wordjury.errors import InputError
from wordjury.fields import Kinds
from wordjury.reading import Reading
from wordjury.tables import limits
from wordjury.tables.read import records, workbook
from wordjury.tables.read.delimited import Delimited, dashes_to_tabs, find_separator
from wordjury.tables.read.grid import Sheet, quoted
from wordjury.tables.read.header import named_header
from wordjury.tables.write.writer import csv_chunks
from wordjury.unpacking import CHUNK_BYTES, ZIP, unpack

_NO_TABLES = {
    rb"\xd0\xcf\x11\xe0": "an .xls or password-protected workbook",
    rb"(?s)PK.{28}mimetype": "an OpenDocument file",
    rb"%PDF": "a PDF",
    rb"\{\\rtf": "rich text",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"PAR1": "Parquet",
}


@dataclass(frozen=True)
class Upload:
    """A file that came through a form or the API. Its name is only shown, never opened."""

    name: str
    data: bytes = field(repr=False)


Source: TypeAlias = str | os.PathLike[str] | Upload | pd.DataFrame


def placed(error: InputError, source: Source) -> InputError:
    """The same error, naming the file unless it names one."""
    InputError.__init__(error, error.cause, file=error.file or shown(source), line=error.line)
    return error


@contextmanager
def naming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise placed(error, source) from error.__cause__


def shown(source: Source) -> str | None:
    if isinstance(source, pd.DataFrame):
        return None
    return source.name if isinstance(source, Upload) else os.fspath(source)


def open_sheet(source: Source, kinds: Kinds, reading: Reading) -> tuple[Sheet, list[str]]:
    """The rows, and notes on how they were got."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source), []
    data = _load(source, items=all(layout.any_table for layout in kinds))
    if data.startswith(ZIP):
        return _from_workbook(data, kinds)
    data, notes = _to_utf8(data, reading.get("language"), reading.get("encoding"))
    if records.is_json(data):
        return records.read_records(data), notes
    if not are_lists(kinds):
        data = dashes_to_tabs(data)
    return Delimited(data, find_separator(data, one_column=are_lists(kinds))), notes


def are_lists(kinds: Kinds) -> bool:
    return any(len(layout.required) == 1 for layout in kinds)


def _from_frame(frame: pd.DataFrame) -> Sheet:
    """Through its own export, so that a frame and its file cannot be read differently."""
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    named = frame.columns.tolist() != list(range(frame.shape[1]))
    data = b"".join(csv_chunks(frame, header=named))
    sheet = Delimited(_to_utf8(data, None, None)[0], ",")
    sheet.headed = named
    return sheet


def _from_workbook(data: bytes, kinds: Kinds) -> tuple[Sheet, list[str]]:
    sheets = [sheet for sheet in workbook.read_sheets(data) if sheet.head]
    if len(sheets) < 2:
        return next(iter(sheets), Sheet()), []
    named = (sheet for sheet in sheets if named_header(sheet.head, kinds))
    sheet = next(named, None) or max(sheets, key=lambda sheet: sum(1 for _ in sheet.rows()))
    return sheet, [f"of the workbook's {len(sheets)} sheets, only {quoted(sheet.name)} was read"]


def _load(source: Upload | str | os.PathLike[str], *, items: bool = False) -> bytes:
    """A list of `items` for a study has an upload's limit on lines, wherever it comes from."""
    if isinstance(source, Upload):
        limits.check_bytes(len(source.data), limits.UPLOAD_BYTES)
        file: io.BufferedReader[Any] = io.BufferedReader(io.BytesIO(source.data))
        data = _unpacked(file, limits.UPLOAD_BYTES, limits.UPLOAD_LINES)
    else:
        data = _read(Path(source), limits.UPLOAD_LINES if items else None)
    for signature, what in _NO_TABLES.items():
        if re.match(signature, data):
            raise InputError(f"this is {what}; save the table as CSV or xlsx")
    return data


def _read(path: Path, most_lines: int | None) -> bytes:
    if path.is_dir():
        raise InputError("this is a folder, and a table is one file")
    try:
        limits.check_bytes(path.stat().st_size, limits.FILE_BYTES)
        with path.open("rb") as file:
            return _unpacked(file, limits.FILE_BYTES, most_lines)
    except FileNotFoundError as error:
        raise InputError("there is no such file") from error
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}") from error


def _unpacked(file: io.BufferedReader, most_bytes: int, most_lines: int | None) -> bytes:
    check_size = partial(limits.check_bytes, most=most_bytes, what="the unpacked file")
    members = list(unpack(file, check_size))
    if len(members) != 1:
        raise InputError(f"the archive holds {len(members):,} files; unpack it and give the table")
    whole, lines = io.BytesIO(), 0
    for chunk in members[0].chunks:
        whole.write(chunk)
        limits.check_bytes(whole.tell(), most_bytes)  # A pipe has no size beforehand.
        if most_lines:
            lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
            if lines > most_lines:
                raise InputError(f"the file has more than the limit of {most_lines:,} lines")
    return whole.getvalue()


def _to_utf8(data: bytes, language: str | None, encoding: str | None) -> tuple[bytes, list[str]]:
    """The text, and a note if it was not Unicode."""
    chosen = encoding or encoding_of(data, language)
    chunks = iter(partial(io.BytesIO(data).read, CHUNK_BYTES), b"")
    whole = io.BytesIO()
    for text in decode(chunks, chosen):
        whole.write(text.encode(errors="replace"))
    return whole.getvalue(), [] if encoding else legacy_notes(chosen)
