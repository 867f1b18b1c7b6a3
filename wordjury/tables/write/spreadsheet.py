"""A table as an xlsx workbook, in which every text is a text cell: 007 and =1+1 stay as typed.

XlsxWriter makes the workbook around an empty sheet. The rows are spelled out here, a column at a
time, since a call for each cell would take minutes for a study's responses.
"""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from html import escape
from itertools import chain
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordjury.errors import InputError
from wordjury.tables.texts import end_to_end, joined, rewritten
from wordjury.tables.write.cells import Frames, blocks, distinct_texts, plain_text

_EXCEL_ROWS = 1_048_576
_EXCEL_CHARACTERS = 32_767
_SHEET = "xl/worksheets/sheet1.xml"
# What XML cannot hold is written as _x000D_, and so is the start of text that looks like that.
_UNWRITABLE = "\x00-\x08\x0b-\x1f\ufffe\uffff"
_CODED = re.compile(f"[{_UNWRITABLE}]|_(?=x[0-9A-Fa-f]{{4}})")


def xlsx_bytes(frames: Frames) -> bytes:
    """One sheet from a frame or its consecutive parts."""
    parts = blocks(frames)
    first = next(parts, pd.DataFrame())
    empty, output = _empty_workbook(first), io.BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            pieces: Iterable[bytes] = [empty.read(name)]
            if name == _SHEET:
                pieces = _filled(empty.read(name), _all_rows(first, parts))
            with book.open(name, "w") as member:
                member.writelines(pieces)
    return output.getvalue()


def _empty_workbook(first: pd.DataFrame) -> ZipFile:
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same table, the same bytes.
        sheet = book.add_worksheet("table")
        sheet.freeze_panes(1, 0)
        sheet.write_blank(0, 0, None, book.add_format({"bold": True}))
        for place, (name, column) in enumerate(first.head(100).items()):
            longest = max(len(plain_text(value)) for value in [name, *column])
            sheet.set_column(place, place, min(longest, 40) + 2)
    return ZipFile(output)


def _filled(sheet: bytes, rows: Iterable[bytes]) -> Iterator[bytes]:
    """The sheet's stated extent is optional, and is not known before the last row."""
    before, after = re.split(rb"<sheetData>.*</sheetData>", sheet)
    yield re.sub(rb"<dimension [^>]*>", b"", before) + b"<sheetData>"
    size = 2 * len(sheet)
    for piece in rows:
        size += len(piece)
        if size > ZIP64_LIMIT:
            raise InputError("a sheet holds at most 2 GB; export CSV instead")
        yield piece
    yield b"</sheetData>" + after


def _all_rows(first: pd.DataFrame, others: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    header = _rows(pd.DataFrame([list(map(plain_text, first.columns))]), 1)
    yield header.replace(b"><is>", b' s="1"><is>')  # Bold is the workbook's one added style.
    line = 2
    for frame in chain([first], others):
        if line + len(frame) - 1 > _EXCEL_ROWS:
            raise InputError(f"a sheet holds at most {_EXCEL_ROWS - 1:,} rows; export CSV instead")
        yield _rows(frame, line)
        line += len(frame)


def _rows(frame: pd.DataFrame, line: int) -> bytes:
    from xlsxwriter.utility import xl_col_to_name

    lines = pa.array(np.arange(line, line + len(frame))).cast(pa.large_string())
    parts = ['<row r="', lines, '">']
    for place, (_, column) in enumerate(frame.items()):
        parts += [f'<c r="{xl_col_to_name(place)}', lines, _cells(column, line)]
    return end_to_end(joined(*parts, "</row>"))


def _cells(column: pd.Series, line: int) -> pa.Array:
    """Each cell from the end of its address on."""
    texts, codes, kind = distinct_texts(column)
    too_long = pc.greater(pc.utf8_length(texts), _EXCEL_CHARACTERS)
    if too_long.true_count:
        cause = f"a cell holds at most {_EXCEL_CHARACTERS:,} characters; export CSV instead"
        raise InputError(cause, line=line + pc.index(too_long.take(codes), True).as_py())
    if pa.types.is_boolean(kind):
        cells = joined('" t="b"><v>', pc.if_else(pc.equal(texts, "true"), "1", "0"), "</v></c>")
    elif pa.types.is_integer(kind):
        cells = _numbers(texts)
    elif pa.types.is_floating(kind):
        cells = pc.if_else(pc.match_substring(texts, "n"), _texts(texts), _numbers(texts))  # inf
    else:
        cells = _texts(texts)
    return pc.if_else(pc.equal(texts, ""), '"/>', cells).take(codes)


def _numbers(texts: pa.Array) -> pa.Array:
    return joined('"><v>', texts, "</v></c>")


def _texts(texts: pa.Array) -> pa.Array:
    special = pc.match_substring_regex(texts, f"[&<>{_UNWRITABLE}]|_x")
    texts = rewritten(texts, special, _escaped)
    spaced = pc.not_equal(texts, pc.utf8_trim_whitespace(texts))
    opening = pc.if_else(spaced, '<t xml:space="preserve">', "<t>")
    return joined('" t="inlineStr"><is>', opening, texts, "</t></is></c>")


def _escaped(text: str) -> str:
    return escape(_CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
