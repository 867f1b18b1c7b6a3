"""The sheets of an xlsx workbook, as text."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

import numpy as np
import pyarrow as pa

from wordjury.errors import InputError
from wordjury.tables import limits
from wordjury.tables.read.grid import Column, Grid, Row, Sheet
from wordjury.tables.read.workbook_size import check_size
from wordjury.unpacking import reporting_damage

_UNREADABLE = "this is not an xlsx workbook that can be read"
_ERROR_CELL = re.compile(rb'(<c [^<>]*)\bt="e"')


def read_sheets(data: bytes) -> list[Sheet]:
    """The visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with reporting_damage(_UNREADABLE):
            book = CalamineWorkbook.from_filelike(_checked_copy(zipfile.ZipFile(io.BytesIO(data))))
        return [
            _Worksheet(book.get_sheet_by_name(about.name, load_merged_cells=False))
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        ]
    except (CalamineError, expat.ExpatError, LookupError) as error:
        raise InputError(f"{_UNREADABLE} ({error})") from error


def _checked_copy(archive: zipfile.ZipFile) -> io.BytesIO:
    """With errors as text: as an empty cell, #VALUE! would pass for a rating not given."""
    size = sum(part.file_size for part in archive.infolist())
    limits.check_bytes(size, limits.WORKBOOK_BYTES, "the unpacked workbook")
    parts = {name: archive.read(name) for name in dict.fromkeys(archive.namelist())}
    check_size(parts)
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name, xml in parts.items():
            copy.writestr(name, _ERROR_CELL.sub(rb'\1t="str"', xml) if b't="e"' in xml else xml)
    output.seek(0)
    return output


class _Worksheet(Sheet):
    """A rectangle of values, which become text a column at a time."""

    def __init__(self, sheet: Any) -> None:
        super().__init__(name=sheet.name)
        values = sheet.to_python()
        filled = [place for place, cells in enumerate(values) if cells.count("") < len(cells)]
        self.values = [values[place] for place in filled]
        self.lines = np.array(filled, np.int64) + (sheet.start[0] + 1 if sheet.start else 1)

    def rows(self) -> Iterator[Row]:
        for line, cells in zip(self.lines.tolist(), self.values, strict=True):
            yield Row(line, list(map(cell_text, cells)))

    def grid(self, start: int, width: int) -> Grid:
        first = self.lines.searchsorted(start)
        rows = self.values[first:]
        if not rows or len(rows[0]) != width:
            return super().grid(start, width)
        limits.check_shape(len(rows), width)
        columns = [_column([cells[place] for cells in rows]) for place in range(width)]
        return Grid(columns, self.lines[first:])


def _column(values: list[Any]) -> Column:
    types = set(map(type, values))
    if types == {float}:
        numbers = pa.array(values).dictionary_encode()
        texts = pa.array(map(cell_text, numbers.dictionary.to_pylist()), pa.large_string())
        return Column(texts, numbers.indices.to_numpy())
    return Column.of(values if types == {str} else map(cell_text, values))


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).lower()
