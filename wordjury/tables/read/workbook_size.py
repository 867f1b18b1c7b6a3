"""Whether a workbook can be opened within the limits.

A small file can ask for gigabytes, since the reader fills in the rectangle around a sheet's cells,
and copies a shared text into every cell that uses it.
"""

import io
import re
from xml.parsers import expat

import pyarrow as pa
import pyarrow.compute as pc

from wordjury.errors import InputError
from wordjury.tables import limits

_ADDRESS = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_CELL_OR_TEXTS = r"<([^\s<>]*:)?(c|sst)[\s/>]"
_USUAL_CELL = r'^(?P<column>[A-Z]{1,3})(?P<row>[0-9]{1,7})"(?: [st]="\w+")*/?>'


def check_size(parts: dict[str, bytes]) -> None:
    measure = _Measure()
    measure.add_bytes(sum(map(len, parts.values())))
    sheets = []
    for name, xml in parts.items():
        if name.endswith(".xml") and "sharedStrings" in name:
            measure.read(xml)
        elif re.search(r"\.xml$|worksheets/[^/]+$", name):
            sheets.append(xml)
    if not _plainly_fit(sheets, measure):
        for xml in sheets:
            measure.read(xml)


def _plainly_fit(sheets: list[bytes], measure: "_Measure") -> bool:
    """Cautious, but many times quicker than following every tag."""
    cells = 0
    for xml in sheets:
        extent = _usual_extent(xml)
        if extent is None:
            return False
        cells += extent
    longest = max(measure.shared_lengths, default=0)
    size = measure.size + longest * sum(xml.count(b' t="s"') for xml in sheets)
    return cells <= limits.WORKBOOK_CELLS and size <= limits.WORKBOOK_BYTES


def _usual_extent(xml: bytes) -> int | None:
    """The rectangle's cells, if a sheet is well filled and is spelled as Excel spells it."""
    split = pc.split_pattern(pa.array([xml], pa.large_binary()), '<c r="').values
    if pc.match_substring_regex(split, _CELL_OR_TEXTS).true_count:
        return None
    cells = pc.extract_regex(split[1:], _USUAL_CELL)
    if cells.null_count:
        return None
    if len(cells) == 0:
        return 0
    rows = pc.max(cells.field("row").cast(pa.string()).cast(pa.int64())).as_py()
    columns = max(_column_number(one.decode()) for one in cells.field("column").unique().tolist())
    filled = xml.count(b"<v>") + xml.count(b"<is>")
    if rows > limits.ROWS or columns > limits.COLUMNS or _is_sparse(rows * columns, filled):
        return None
    return rows * columns


def _is_sparse(cells: int, filled: int) -> bool:
    return cells > max(limits.SPARSE_CELLS, 100 * filled)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


class _Measure:
    """Follows every tag, however it is spelled."""

    def __init__(self) -> None:
        self.size = self.earlier_cells = self.filled = 0
        self.rows = self.columns = 0  # The extent of the sheet so far.
        self.row = self.column = 0  # The place being read.
        self.shared_lengths: list[int] = []
        self.tag = self.cell_type = ""

    def read(self, xml: bytes) -> None:
        self.earlier_cells += self.rows * self.columns
        self.rows = self.columns = self.row = self.filled = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.ParseFile(io.BytesIO(xml))
        if _is_sparse(self.rows * self.columns, self.filled):
            raise InputError(
                f"a nearly empty sheet reaches to row {self.rows:,} and column {self.columns:,}, "
                f"past the limit of {limits.SPARSE_CELLS:,} cells; delete the stray cell there"
            )

    def add_bytes(self, count: int) -> None:
        self.size += count
        limits.check_bytes(self.size, limits.WORKBOOK_BYTES, "the unpacked workbook")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.tag = name.rpartition(":")[2]
        if self.tag == "c":
            self._move(attributes.get("r"))
            self.cell_type = attributes.get("t", "")
        elif self.tag in ("v", "is"):
            self._fill()
        elif self.tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif self.tag == "si":
            self.shared_lengths.append(0)
        elif self.tag == "sst":
            self.add_bytes(24 * abs(int(attributes.get("uniqueCount", 0))))

    def _fill(self) -> None:
        self.filled += 1
        if self.row > self.rows or self.column > self.columns:
            self.rows, self.columns = max(self.row, self.rows), max(self.column, self.columns)
            limits.check_shape(self.rows, self.columns, limits.WORKBOOK_CELLS - self.earlier_cells)

    def _move(self, address: str | None) -> None:
        if address is None:
            self.column += 1
        elif found := _ADDRESS.fullmatch(address):
            self.row, self.column = int(found[2]), _column_number(found[1])
        else:
            raise InputError("the workbook is damaged: a cell has no valid address")

    def _text(self, text: str) -> None:
        if self.tag == "t" and self.shared_lengths and not self.row:
            self.shared_lengths[-1] += len(text)
        elif self.tag == "v" and self.cell_type == "s" and text.strip():
            self.add_bytes(self.shared_lengths[int(text)])
