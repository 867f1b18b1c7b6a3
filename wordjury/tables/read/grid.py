"""A table's cells as text, before anything is known about their meaning."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wordjury.errors import InputError
from wordjury.tables import limits
from wordjury.tables.escaping import unescape
from wordjury.tables.texts import rewritten

HEAD_ROWS = 200
SPACES = " \t\n\r\v\f\x85\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
COMMENT = r"^#+\s+\S|^```"  # Also the fence around a table copied from a README.


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def width(self) -> int:
        """Up to the last cell that holds something."""
        return max((place + 1 for place, cell in enumerate(self.cells) if cell), default=0)

    @property
    def is_comment(self) -> bool:
        first = self.cells[0].strip(SPACES) if self.cells else ""
        return bool(re.match(COMMENT, first)) or self.filled == ["#"]


@dataclass
class Column:
    """The texts that occur, and each row's place among them: a repeated text is work only once."""

    texts: pa.Array
    codes: NDArray[np.int32]

    @classmethod
    def from_arrow(cls, cells: pa.ChunkedArray) -> "Column":
        whole = cells.combine_chunks()
        if pa.types.is_dictionary(whole.type):
            return cls(whole.dictionary, whole.indices.to_numpy())
        return cls(whole, np.arange(len(whole), dtype=np.int32))

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        whole = pa.chunked_array([pa.array(cells, pa.large_string())])
        return cls.from_arrow(whole.dictionary_encode())

    def with_texts(self, texts: Iterable[str]) -> "Column":
        """The same rows, with a new text in place of each of its own."""
        return Column(pa.array(texts, pa.large_string()), self.codes)

    def tolist(self) -> list[str]:
        return self.texts.take(self.codes).to_pylist()

    def where(self, of_texts: pa.Array | NDArray) -> NDArray:
        """For each row, the value that belongs to its text."""
        found = np.asarray(of_texts)
        return found.take(self.codes) if found.any() else np.zeros(len(self.codes), found.dtype)

    def take(self, rows: NDArray) -> "Column":
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        return Column(self.texts.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])].as_py()

    @cached_property
    def blank(self) -> NDArray[np.bool_]:
        return self.where(pc.equal(self.texts, ""))

    @cached_property
    def sample(self) -> list[str]:
        """Cells that hold something, from all over the column."""
        codes = self.codes[~self.blank]
        return self.texts.take(codes[:: len(codes) // HEAD_ROWS + 1]).to_pylist()

    def trimmed(self) -> "Column":
        """Without stray spaces, and with accents composed."""
        texts = pc.utf8_trim(self.texts, SPACES)
        accented = pc.invert(pc.string_is_ascii(texts))
        composed = rewritten(texts, accented, partial(unicodedata.normalize, "NFC"))
        return Column(composed, self.codes)


@dataclass
class Grid:
    columns: list[Column]
    lines: NDArray[np.int64]

    def take(self, rows: NDArray) -> "Grid":
        return Grid([column.take(rows) for column in self.columns], self.lines[rows])


@dataclass
class Sheet:
    """Rows that are already split into cells, as JSON records are."""

    listed: list[Row] = field(default_factory=list)
    name: str = ""
    headed: bool = False  # The first row is known to be the header.
    escaped: bool = False  # Its texts may carry the apostrophe of `escaping`.

    def rows(self) -> Iterator[Row]:
        return iter(self.listed)

    def verbatim_rows(self) -> Iterator[Row]:
        """The rows with every character that their author wrote."""
        return self.rows()

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that hold something, trimmed."""
        rows = (Row(line, [cell.strip(SPACES) for cell in cells]) for line, cells in self.rows())
        head = list(islice((row for row in rows if any(row.cells)), HEAD_ROWS))
        limits.check_shape(0, max((row.width for row in head), default=0))
        return head

    def grid(self, start: int, width: int) -> Grid:
        """The rows from line `start` on."""
        return grid_of((row for row in self.rows() if row.line >= start and row.cells), width)


def grid_of(rows: Iterable[Row], width: int) -> Grid:
    rows, lines, blocks = iter(rows), [], []
    while block := list(islice(rows, 200_000 // width + 1)):
        lines.append(np.array([row.line for row in block]))
        limits.check_shape(sum(map(len, lines)), width)
        cells = [row.cells if len(row.cells) == width else _fitted(row, width) for row in block]
        blocks.append([pa.array(one, pa.large_string()) for one in zip(*cells, strict=True)])
    if not blocks:
        raise InputError("the table has a header and no rows")
    columns = [
        Column.from_arrow(pa.chunked_array(parts).dictionary_encode())
        for parts in zip(*blocks, strict=True)
    ]
    return Grid(columns, np.concatenate(lines))


def _fitted(row: Row, width: int) -> list[str]:
    surplus = [cell for cell in row.cells[width:] if cell.strip(SPACES)]
    if surplus and not row.is_comment:
        cause = (
            f"the row has more cells than the table's {width}, starting with {quoted(surplus[0])}; "
            "a cell that holds the separator, as 3,5 does, needs quotation marks"
        )
        raise InputError(cause, line=row.line)
    return row.cells[:width] + [""] * (width - len(row.cells))


def clean(
    grid: Grid, headers: list[str] | None, *, escaped: bool, lists: bool
) -> tuple[Grid, list[str]]:
    """The grid without stray spaces, empty rows, comments and repeats of the header, and notes.

    In `lists` of words, `#tag` alone is a word.
    """
    _check_lengths(grid)
    grid = Grid([column.trimmed() for column in grid.columns], grid.lines)
    first, *others = grid.columns
    alone = np.ones(len(grid.lines), bool)
    for column in others:
        alone = alone & column.blank if alone.any() else alone
    comments = first.where(pc.match_substring_regex(first.texts, COMMENT))
    if not escaped:
        comments &= alone  # Only in text can a comment spill into further cells.
    if not lists:
        comments |= first.where(pc.starts_with(first.texts, "#")) & alone
    repeats = _header_again(grid, headers or [])
    notes = [
        f"{line_list(grid.lines[rows])}: taken for {what} and left out"
        for rows, what in ((comments, "a comment"), (repeats, "the header again"))
        if rows.any()
    ]
    keep = ~(comments | repeats | (first.blank & alone))
    if not keep.any():
        raise InputError("the table has no rows")
    grid = grid if keep.all() else grid.take(keep)
    return Grid(list(map(_unescaped, grid.columns)), grid.lines) if escaped else grid, notes


def _check_lengths(grid: Grid) -> None:
    for column in grid.columns:
        if pc.max(pc.binary_length(column.texts)).as_py() > limits.CELL_CHARACTERS:
            long = column.where(pc.greater(pc.utf8_length(column.texts), limits.CELL_CHARACTERS))
            if long.any():
                raise limits.long_cell(int(grid.lines[long][0]))


def _header_again(grid: Grid, headers: list[str]) -> NDArray[np.bool_]:
    """Files that were joined end to end repeat their header."""
    rows = np.full(len(grid.lines), len(headers) > 1)
    for column, header in zip(grid.columns, headers, strict=False):
        if rows.any():
            rows &= column.where(pc.equal(column.texts, header))
    return rows


def _unescaped(column: Column) -> Column:
    texts = unescape(column.texts)
    return column if texts is column.texts else Column(texts, column.codes).trimmed()


def quoted(text: str) -> str:
    """A cell as a message shows it."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}…”" if len(text) > 60 else f"“{shown}”"


def listed(labels: list[str]) -> str:
    shown = ", ".join(map(quoted, labels[:20]))
    return f"{shown}, …" if len(labels) > 20 else shown


def line_list(lines: Iterable[int], most: int = 8) -> str:
    """`line 4`, or `lines 4, 9 and 12 more`."""
    distinct = np.unique(np.asarray(lines))
    more = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    word = "lines" if len(distinct) > 1 else "line"
    return f"{word} {', '.join(map(str, distinct[:most]))}{more}"
