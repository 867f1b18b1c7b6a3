"""Where a table starts, and whether its first row names the columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wordjury.errors import InputError
from wordjury.fields import Kinds, Layout
from wordjury.tables.read import names
from wordjury.tables.read.grid import Row, line_list, quoted
from wordjury.tables.read.values import is_missing, was_number
from wordjury.words import tidy

_SEARCHED_ROWS = 50
_WORD_OF_DIGITS = re.compile(r"0\d+|\de\d")  # 007 and 1e5.


@dataclass(frozen=True)
class Start:
    headers: list[str] | None
    line: int  # Where the rows begin.
    width: int
    notes: tuple[str, ...] = ()


def find_start(head: list[Row], kinds: Kinds, header: Row | None = None) -> Start:
    """`header` is the row that is already known to name the columns."""
    rows = [row for row in head if not row.is_comment]
    if not rows:
        raise InputError("the table is empty")
    if header := header or named_header(head, kinds):
        return _below(header, head)
    first = _count_titles(rows)
    titles = [row.line for row in rows[:first]]
    notes = (f"{line_list(titles)}: taken for a title and left out",) if titles else ()
    if _only_counts(rows[first]) and rows[first + 1 :]:
        first += 1
    elif _is_header(rows[first], rows[first + 1 :]):
        return _below(rows[first], head)
    return Start(None, rows[first].line, max(row.width for row in rows[first:]), notes)


def without_header(head: list[Row]) -> Start:
    rows = [row for row in head if not row.is_comment]
    return Start(None, rows[0].line, max(row.width for row in rows))


def named_header(head: list[Row], kinds: Kinds) -> Row | None:
    """The row that names all of a layout's columns, unless it is only a row of such words."""
    for place, row in enumerate(head[:_SEARCHED_ROWS]):
        keys = set(map(names.key, row.cells))
        for layout in kinds:
            named = all(keys.intersection(names.keys(field)) for field in layout.required)
            if named and _stands_above_items(head, place, layout):
                return row
    return None


def _stands_above_items(head: list[Row], place: int, layout: Layout) -> bool:
    """Many headers are common words, so a list may hold `target` or `stimulus` as an item."""
    row = head[place]
    above = [one for one in head[:place] if not one.is_comment]
    like_items = [one for one in above if not _is_title(one, len(row.filled))]
    exact = set(map(names.key, row.cells)) >= set(map(names.key, layout.columns))
    if len(layout.required) > 2 or (exact and len(row.filled) > 1):
        return len(like_items) <= 3
    few_phrases = len(like_items) <= 3 and all(" " in "".join(one.cells) for one in like_items)
    if exact:
        return few_phrases or (place <= 3 and head[place - 1].line < row.line - 1)
    titled = not like_items or place == _set_apart(head) or (few_phrases and len(row.filled) > 1)
    return titled and not _recurs(row, head[place + 1 :])


def _below(header: Row, head: list[Row]) -> Start:
    body = [row for row in head if row.line > header.line]
    if not body:
        raise InputError("the table has a header and no rows")
    headers = [tidy(cell) for cell in header.cells]
    headers[0] = re.sub(r"^#+\s*(?=\S)", "", headers[0])
    longer = all(len(row.cells) == len(headers) + 1 and row.cells[0].isdigit() for row in body)
    if longer and any(row.cells[-1] for row in body):
        headers.insert(0, "")  # R gives its row names no header.
    notes = []
    if len(header.filled) == 1 and names.key(header.filled[0]) != "stimulus":
        notes.append(f"line {header.line}: {quoted(header.filled[0])} was taken for the header")
    return Start(headers, body[0].line, len(headers), tuple(notes))


def _count_titles(rows: list[Row]) -> int:
    usual = Counter(len(row.filled) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    apart = _set_apart(rows)
    later = enumerate(rows[apart:], apart)
    first = next((place for place, row in later if not _is_title(row, usual)), apart)
    if first > apart and not _is_header(rows[first], rows[first + 1 :]):
        # With no header below it, a row of several cells is data that lacks some.
        joined = rows[first].line == rows[first - 1].line + 1
        several = (place for place in range(apart, first) if len(rows[place].filled) > 1)
        first = next(several, first) if joined else first
    # In a list of long phrases, the first is no title.
    return apart if usual == 1 and any(_is_title(row, 1) for row in rows[first:]) else first


def _set_apart(rows: list[Row]) -> int:
    """How many rows of prose stand above the table's only empty line."""
    gaps = [place for place, (one, two) in enumerate(pairwise(rows), 1) if two.line > one.line + 1]
    if len(gaps) != 1 or gaps[0] > min(5, len(rows) / 2):
        return 0
    above = rows[: gaps[0]]
    scored = any(len(row.filled) > 2 and was_number(row.filled[-1]) for row in above)
    return 0 if scored or not all(" " in "".join(row.filled) for row in above) else gaps[0]


def _is_title(row: Row, usual: int) -> bool:
    """Whether a row reads as prose above a table whose rows fill `usual` cells."""
    text = "".join(row.filled)
    if text.startswith("sep="):
        return True
    if len(row.filled) > 2 and was_number(row.filled[-1]) and not re.search(r"\d{4}$", text):
        return False
    if usual == 1:
        return bool(re.search(r":( |$)|( \S+){3}", text))
    prose = bool(re.search(r"^#|[ :：]|\d{4}", text))
    return 2 * len(row.filled) < usual or (len(row.filled) < usual and prose)


def _only_counts(row: Row) -> bool:
    """What pandas and R write above columns that have no names: 0, 1, 2 or V1, V2, V3."""
    count = len(row.filled)
    starts = {"": 0, "V": 1, "Column": 1}
    return any(
        row.filled == [f"{stem}{start + n}" for n in range(count)] for stem, start in starts.items()
    )


def _is_header(row: Row, body: list[Row]) -> bool:
    """A header puts words over numbers, or names columns that some table has."""
    if len(row.cells) == 1:
        return False
    over_numbers = [cell for place, cell in enumerate(row.cells) if _numbers_under(place, body)]
    if any(not (was_number(cell) or is_missing(cell)) for cell in over_numbers):
        return True
    known = {names.key(cell) for cell in row.cells} & names.known()
    if known >= {"word1", "word2"} or (not row.cells[0] and _numbers_under(0, body)):
        return True
    if over_numbers:
        return len(over_numbers) > 3 and over_numbers == [
            *map(str, range(1, len(over_numbers) + 1))
        ]
    numbered = bool(names.stem(row.filled[-1])) and len(row.filled) > 2
    sure = len(known) > 1 or "stimulus" in known or (bool(known) and numbered)
    return sure and bool(body) and not _recurs(row, body)


def _numbers_under(place: int, body: list[Row]) -> bool:
    cells = [row.cells[place] for row in body[:30] if place < len(row.cells)]
    cells = [cell for cell in cells if not is_missing(cell)]
    numbers = [cell for cell in cells if was_number(cell) and not _WORD_OF_DIGITS.fullmatch(cell)]
    return 2 * len(numbers) > len(cells)


def _recurs(row: Row, body: list[Row]) -> bool:
    """An item often comes again in the next row, as a stimulus with several synonyms does."""
    pairs = zip(row.cells, body[0].cells if body else [], strict=False)
    return any(above and above == below for above, below in pairs)
