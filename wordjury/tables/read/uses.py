"""DURel's file of uses: the sentences that its judgments refer to by identifier."""

import re
from typing import NamedTuple

from wordjury.errors import InputError
from wordjury.reading import Reading
from wordjury.tables import layouts
from wordjury.tables.read import names
from wordjury.tables.read.grid import Row, quoted
from wordjury.tables.read.opening import Source, naming, open_sheet
from wordjury.words import tidy

_USE_COLUMNS = ("identifier", "lemma", "context", "indexes_target_token")


class Use(NamedTuple):
    word: str
    context: str
    grouping: str


def read_uses(source: Source, reading: Reading) -> dict[str, Use]:
    """DURel's lemma and sentence by identifier. Places count characters, so nothing is trimmed."""
    with naming(source):
        sheet, _ = open_sheet(source, (layouts.RATINGS,), reading)
        rows = (row for row in sheet.verbatim_rows() if row.filled)
        places = _places(next(rows, Row(1, [])))
        found = (Row(line, [_cell(cells, place) for place in places]) for line, cells in rows)
        return {tidy(row.cells[0]): _use(row) for row in found}


def _places(header: Row) -> list[int]:
    keys = [names.key(cell) for cell in header.cells]
    if not all(names.key(name) in keys for name in _USE_COLUMNS):
        raise InputError(
            f"a file of uses has the columns {', '.join(_USE_COLUMNS)}", line=header.line
        )
    wanted = map(names.key, (*_USE_COLUMNS, "grouping"))
    return [keys.index(key) for key in wanted if key in keys]


def _cell(cells: list[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _use(row: Row) -> Use:
    _, lemma, text, place = row.cells[:4]
    span = re.fullmatch(r"\s*(\d{1,9}):(\d{1,9})\s*", place)
    start, end = map(int, span.groups()) if span else (0, 0)
    if not start < end <= len(text):
        raise InputError(f"{quoted(place)} is no place in the context", line=row.line)
    context = f"{text[:start]}**{text[start:end]}**{text[end:]}"
    return Use(tidy(lemma), tidy(context), tidy(_cell(row.cells, 4)))
