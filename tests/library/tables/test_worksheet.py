"""A worksheet read by column equals the same one read by row."""

import io
from datetime import date

import pytest
import xlsxwriter

from wordjury.tables.read.grid import Sheet
from wordjury.tables.read.workbook import read_sheets

ROWS = [
    ["text", "numbers", "mixed", "gaps"],
    ["cat", 1, True, None],
    [],
    ["007", 2.5, 1, 3],
    ["cat", 1, date(2020, 3, 4), None],
    ["dog", 1e21, "1.0", 0],
]


@pytest.mark.parametrize("start", [1, 4, 5])
@pytest.mark.parametrize("width", [4, 5])
def test_columns_hold_the_texts_and_lines_of_the_rows(start, width):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        written = book.add_worksheet()
        for place, cells in enumerate(ROWS, 2):
            written.write_row(place, 1, cells)
    (sheet,) = read_sheets(file.getvalue())
    found, expected = sheet.grid(start, width), Sheet(list(sheet.rows())).grid(start, width)
    assert found.lines.tolist() == [line for line in (3, 4, 6, 7, 8) if line >= start]
    assert [one.tolist() for one in found.columns] == [one.tolist() for one in expected.columns]
    assert found.columns[2].tolist()[-3:] == ["1", "2020-03-04", "1.0"]
