import gzip
import tracemalloc

import pytest

from tests.library.tables.helpers import changed, read, refusal, rows, workbook
from wordjury.errors import InputError
from wordjury.tables import layouts, limits, read_table


def test_a_large_upload_is_refused_packed_or_not(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2**20)
    data = b"a,b,1\n" * 2**18
    assert refusal(data).cause == "the file is larger than the limit of 1 MB"
    assert (
        refusal(gzip.compress(data)).cause == "the unpacked file is larger than the limit of 1 MB"
    )


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 2,000 MB"):
        read_table(tmp_path / "large.csv", layouts.SIMILARITY)


def test_rows_up_to_the_limit_are_read(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 300)
    assert len(rows("word1,word2,score\n" + "a,b,1\n" * 300)) == 300
    assert "limit of 300 rows" in refusal("word1,word2,score\n" + "a,b,1\n" * 301).cause


def test_a_wide_table_is_counted_by_its_judgments(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 5)
    assert (
        "limit of 5 rows" in refusal("word1,word2,r1,r2\n" + "a,b,1,2\n" * 3, layouts.RATINGS).cause
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a,b" + ",1" * limits.COLUMNS, "5,000 columns"),
        ("a,b,1\n" + "a" * 100_001 + ",b,1", "line 2: a cell is longer"),
        ("a,b,1\n" * 300 + "a" * 200_000 + ",b,1", "line 301: a cell is longer"),
        ("a" * 200_000 + ",b,1", "line 1: a cell is longer"),
        ("," * (limits.LINE_BYTES + 1), "line 1: the line is longer"),
    ],
    ids=range(5),
)
def test_shapes_past_the_limits(data, cause):
    assert cause in str(refusal(data))


def test_a_far_off_cell_does_not_fill_the_memory():
    book = workbook(pairs=[["a", "b", 1], ["c", "d", 2]])
    far = changed(book, "sheet1.xml", lambda xml: xml.replace(b'r="C2"', b'r="ZZ1048576"'))
    assert "limit of 20,000,000 cells" in refusal(far).cause


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_an_upload_of_millions_of_items_is_refused_before_it_is_unpacked(end):
    data = gzip.compress((b"word" + end) * 1_000_000, 1) * 19
    tracemalloc.start()
    cause = refusal(data, layouts.RECALL_ITEMS).cause
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "limit of 2,000,000 lines" in cause
    assert peak < 30 * 2**20


def test_a_stray_cell_in_the_last_row_is_named():
    book = workbook(pairs=[["a", "b", 1], ["c", "d", 2]])
    far = changed(book, "sheet1.xml", lambda xml: xml.replace(b'r="C2"', b'r="S1048576"'))
    assert "row 1,048,576 and column 19, past the limit of 2,000,000" in refusal(far).cause


def test_shared_texts_count_toward_the_unpacked_size(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 2**20)
    book = workbook(pairs=[["a" * 30_000, "b", 1]] * 40)
    assert "unpacked workbook is larger" in refusal(book).cause


@pytest.mark.parametrize(
    "cell",
    [b"<c r='S1048576'", b'<c s="0" r="S1048576"', b'<x:c r="S1048576"', b'<c\nr="s1048576"'],
)
def test_a_stray_cell_is_found_however_it_is_spelled(cell):
    def moved(xml):
        closing = b"</x:c>" if b"x:" in cell else b"</c>"
        return xml.replace(b'<c r="C2"><v>2</v></c>', cell + b"><v>2</v>" + closing)

    far = changed(workbook(pairs=[["a", "b", 1], ["c", "d", 2]]), "sheet1.xml", moved)
    assert "row 1,048,576 and column 19" in refusal(far).cause


@pytest.mark.parametrize("most", [11, 12])
def test_the_quick_measure_of_a_workbook_agrees_with_the_thorough_one(monkeypatch, most):
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", most)
    six_cells = [["a", "b", 1], ["c", "d", 2]]
    book = workbook(first=six_cells, second=six_cells)
    unusual = changed(book, "sheet1.xml", lambda xml: xml.replace(b"<c r", b"<c  r"))
    for data in (book, unusual):
        if most < 12:
            assert "cells" in refusal(data).cause
        else:
            assert len(read(data).frame) == 2
