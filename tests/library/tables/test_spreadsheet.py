"""The rows that Wordjury spells out itself read as those that XlsxWriter writes."""

import io
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from wordjury.errors import InputError
from wordjury.tables.write import cells
from wordjury.tables.write.writer import xlsx_bytes

TEXTS = ["007", "=1+1", " a ", "<b>&amp;", "_x000D_", "a\r\nb", "\x01\x1f", "町\uffff", "", "true"]
TABLE = pd.DataFrame(
    {
        "a <&> b": TEXTS,
        "whole": range(-5, 5),
        "number": [0.1, 1e-300, 1e22, -2.5, np.nan, np.inf, 0, 1 / 8, 3, -np.inf],
        "flag": pd.array([True, False, None, True, False] * 2),
    }
    | {f"further{n}": n for n in range(30)}
)


def read(data):
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return book.get_sheet_by_name("table", load_merged_cells=False).to_python()


def cell_by_cell(table):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("table")
        for place, (name, column) in enumerate(table.items()):
            values = [None if pd.isna(one) else one for one in column.tolist()]
            values = [str(one) if one in (np.inf, -np.inf) else one for one in values]
            sheet.write_column(0, place, [name, *values])
    return output.getvalue()


def test_the_cells_are_those_of_xlsxwriter(monkeypatch):
    monkeypatch.setattr(cells, "_BLOCK_ROWS", 3)
    written = xlsx_bytes([TABLE[:0], TABLE[:4], TABLE[4:]])
    assert repr(read(written)) == repr(read(cell_by_cell(TABLE)))
    book = ZipFile(io.BytesIO(written))
    sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    style = styles.find("{*}cellXfs")[int(sheet.find(".//{*}c").get("s"))]
    assert styles.find("{*}fonts")[int(style.get("fontId"))].find("{*}b") is not None


@pytest.mark.parametrize(("frames", "rows"), [([], []), (TABLE[:0], [list(TABLE)])])
def test_a_table_may_be_empty(frames, rows):
    assert read(xlsx_bytes(frames)) == rows


def test_a_cell_that_excel_would_cut_is_refused_by_its_line():
    with pytest.raises(InputError, match="32,767 characters") as refusal:
        xlsx_bytes(pd.DataFrame({"text": ["short", "short", "é" * 32_768]}))
    assert refusal.value.line == 4
