"""Vectors as text, a word and its numbers on each line: word2vec, GloVe and fastText's `.vec`."""

import re
import statistics
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wordjury.errors import InputError
from wordjury.spaces import limits
from wordjury.spaces.rows import Rows
from wordjury.spaces.threads import threads

NUMBER = re.compile(rb"[-+]?(?:(?:\d++[.,]?+\d*+|\.\d++)(?:e[-+]?\d++)?|nan|inf|infinity)", re.I)
_DECIMALS = re.compile(rb"[.,](\d+)")
_SPACE = ord(" ")


class Scanned(NamedTuple):
    """A block's lines. A span has the start and end of a word's values in `text`, and its line."""

    text: bytes
    tokens: list[bytes]
    spans: list[tuple[int, int, int]]
    next_line: int


def read_text(
    chunks: Iterable[bytes],
    rows: Rows,
    first_line: int,
    scan: Callable[[bytes, int, Rows, int], Scanned] | None = None,
) -> None:
    """Count the fields of every line, and parse those that `rows` wants on the other cores."""

    def wanted_lines() -> Iterator[Scanned]:
        number = first_line
        for block, end in _blocks(chunks, rows):
            lines = (scan or _scan)(block, end, rows, number)
            if kept := [lines.spans[place] for place in rows.choose(lines.tokens)]:
                yield lines._replace(spans=kept)
            number = lines.next_line

    with threads() as team:
        for vectors in team.map(partial(_parse, dimensions=rows.dimensions), wanted_lines()):
            rows.add(vectors)


def are_labels(fields: list[bytes]) -> bool:
    """Whether these number the columns, as pandas' 0, 1, 2 and R's V1, V2, V3 do."""
    digits = [re.sub(rb"[^\d.]", b"", field) for field in fields]
    counted = [b"%d" % number for number in range(len(fields) + 1)]
    return digits in (counted[:-1], counted[1:])


def _blocks(chunks: Iterable[bytes], rows: Rows) -> Iterator[tuple[bytes, int]]:
    """Blocks that start with a line, and where their last whole line ends."""
    rest = b""
    for chunk in chunks:
        if b"\n" in chunk:
            block = rest + chunk
            end = block.rfind(b"\n") + 1
            yield block, end
            rest = block[end:]
        else:
            rest += chunk
        if len(rest) > limits.LINE_BYTES:
            raise InputError(f"a line is longer than the limit of {limits.LINE_BYTES:,} bytes")
    if rest.strip():
        yield rest + b"\n", len(rest) + 1
        _check_last_line(rest, rows)


def _scan(block: bytes, end: int, rows: Rows, first_line: int) -> Scanned:
    blank = np.frombuffer(block, dtype=np.uint8, count=end) <= _SPACE
    before_field = blank[:-1] > blank[1:]
    tokens, spans = [], []
    start, number = 0, first_line
    find, count, dimensions = block.find, np.count_nonzero, rows.dimensions
    while start < end:
        stop = find(b"\n", start)
        space = find(b" ", start, stop)
        plain = (
            space > start
            and count(before_field[space : stop - 1]) == dimensions
            and find(b"n", space, stop) == find(b"N", space, stop)  # neither nan nor inf
            and find(b"\t", start, space) < 0
        )
        if plain or (space := _values_start(block[start:stop], rows, number) + start) >= start:
            tokens.append(block[start:space] if plain else block[start:space].strip(b" \t") or b" ")
            spans.append((space, stop, number))
        start, number = stop + 1, number + 1
    return Scanned(block, tokens, spans, number)


def _values_start(line: bytes, rows: Rows, number: int) -> int:
    """Where the values begin on a line that is not simply a word and its numbers; -1 if blank."""
    dimensions = rows.dimensions
    fields = line.split()
    if not fields:
        return -1
    # A word that is all white space leaves nothing but the values.
    extra = len(fields) - dimensions
    if extra < (0 if line[:1].isspace() else 1):
        raise miscounted(len(fields) - 1, rows, number)
    if b"n" in b"".join(fields[extra:]).lower():
        check_values(fields[extra:], number)
    if extra > 1 and _looks_like(fields[extra - 1], fields[extra:]):
        raise miscounted(count_numbers(fields), rows, number)
    if extra > 1:
        rows.spaced.append(b" ".join(fields[:extra]).decode(errors="replace"))
    return len(line.rsplit(None, dimensions)[0]) if extra else 0


def count_numbers(fields: list[bytes]) -> int:
    """How many fields at the end of a line are numbers. The first is always a word."""
    others = (
        place for place in range(len(fields) - 1, 0, -1) if not NUMBER.fullmatch(fields[place])
    )
    return len(fields) - 1 - next(others, 0)


def _looks_like(field: bytes, values: list[bytes]) -> bool:
    """Whether a field is one value too many, and not the end of `route 66` or `web 2.0`."""
    usual = statistics.median(map(_decimals, values))
    return bool(NUMBER.fullmatch(field)) and (3 * _decimals(field) >= usual or field[:1] == b"-")


def _decimals(field: bytes) -> int:
    match = _DECIMALS.search(field)
    return len(match[1]) if match else 0


def miscounted(found: int, rows: Rows, number: int) -> InputError:
    others = "the other lines have" if rows.declared is None else "the header says"
    return InputError(f"this line has {found} values, but {others} {rows.dimensions}", line=number)


def _check_last_line(line: bytes, rows: Rows) -> None:
    """A file that stops in the middle of its last number still has the right counts."""
    *others, last = map(_decimals, line.split()[-rows.dimensions :])
    if len(others) > 2 and last < min(others) == max(others) > 2:
        raise InputError("the file is cut short in the middle of its last value")
    if not line[-1:].isspace():
        rows.notes.append("the last line has no line ending: check that the file is complete")


def _parse(lines: Scanned, dimensions: int) -> np.ndarray:
    block, spans = lines.text, lines.spans
    view = memoryview(block)
    try:
        values = _numbers(b"".join([b" ", *(view[start : stop + 1] for start, stop, _ in spans)]))
        if len(values) == len(spans) * dimensions and np.isfinite(values).all():
            return values.reshape(-1, dimensions)
    except ValueError:
        pass
    for start, stop, number in spans:
        check_values(block[start:stop].split(), number)
    raise InputError("a value from here on is not a number", line=spans[0][2])


def _numbers(text: bytes) -> np.ndarray:
    """The text begins and ends with a blank. Arrow reads it in place, with the gaps as nulls."""
    import pyarrow as pa

    codes = np.frombuffer(text, dtype=np.uint8)
    blank = (codes == _SPACE) | ((codes >= ord("\t")) & (codes <= ord("\r")))
    edges = np.flatnonzero(blank[1:] != blank[:-1]).astype(np.int64, copy=False)
    count = max(len(edges) - 1, 0)
    every_other = bytes([0b01010101]) * (count // 8 + 1)
    buffers = [pa.py_buffer(part) for part in (every_other, edges, codes[1:])]
    fields = pa.Array.from_buffers(pa.large_string(), count, buffers)
    return np.frombuffer(fields.cast(pa.float32()).buffers()[1], np.float32, count)[::2].copy()


def check_values(fields: list[bytes], number: int) -> None:
    for field in fields:
        shown = field[:40].decode(errors="replace")
        if not NUMBER.fullmatch(field) or b"," in field:
            hint = ": vectors need decimal points" if NUMBER.fullmatch(field) else ""
            raise InputError(f"the value {shown!r} is not a number{hint}", line=number)
        if not abs(float(field)) <= float(np.finfo(np.float32).max):
            raise InputError(f"the value {shown!r} is not finite", line=number)
