"""The sheets of an xlsx workbook, as text."""

import io
import re
import zipfile
from typing import Any
from xml.parsers import expat

from wordjury.errors import InputError
from wordjury.tables import limits
from wordjury.tables.read.grid import Row, Sheet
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
            _sheet(book.get_sheet_by_name(about.name, load_merged_cells=False))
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


def _sheet(sheet: Any) -> Sheet:
    first = sheet.start[0] + 1 if sheet.start else 1
    rows = [
        Row(line, list(map(cell_text, cells)))
        for line, cells in enumerate(sheet.to_python(), first)
        if cells.count("") < len(cells)
    ]
    return Sheet(rows, sheet.name)


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).lower()
