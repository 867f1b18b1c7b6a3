"""Read a table as its author saved it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from wordjury.errors import InputError
from wordjury.fields import Kinds, Layout
from wordjury.reading import RATER, Reading
from wordjury.tables.known import KNOWN, PLAIN, Known, recognise
from wordjury.tables.read import names
from wordjury.tables.read.asking import Answer, Preview, Question, ShownColumn
from wordjury.tables.read.columns import Cells
from wordjury.tables.read.grid import Row, Sheet, clean, listed
from wordjury.tables.read.header import Start, find_start, without_header
from wordjury.tables.read.opening import (
    Source,
    Upload,
    are_lists,
    naming,
    open_sheet,
    placed,
    shown,
)
from wordjury.tables.read.plan import Plan
from wordjury.tables.read.roles import assign
from wordjury.tables.read.shaping import shape

__all__ = ["Source", "Table", "Upload", "placed", "preview_table", "read_table"]

_PREVIEW_ROWS = 8


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has the layout's columns, then any others as text. Its index is the file's line.

    `ratings` has the single ratings of a similarity standard with a column for each rater.
    """

    frame: pd.DataFrame
    layout: Layout
    name: str
    notes: tuple[str, ...] = ()
    ratings: pd.DataFrame | None = None
    has_header: bool = True
    preview: Preview | None = None


def read_table(source: Source, kind: Layout | Kinds, **reading: Unpack[Reading]) -> Table:
    """Read a path, an upload or a DataFrame as one kind of table, or as the one of several it is.

    Where its meaning is open, this raises a `Question`, whose answers are keywords to add.
    """
    with naming(source):
        plan, preview = _understand(source, kind, reading)
        if preview.question:
            raise preview.question
        given = reading.get("missing") or ()
        codes = [given] if isinstance(given, str | int | float) else given
        frame, ratings = shape(plan, [*plan.known.missing, *map(str, codes)])
    name, notes = Path(shown(source) or "table").name, (*plan.cells.notes, *plan.notes)
    return Table(frame, plan.layout, name, notes, ratings, plan.cells.has_header, preview)


def preview_table(source: Source, kind: Layout | Kinds, **reading: Unpack[Reading]) -> Preview:
    """The first rows with each column's role, and the question that reading would raise, if any."""
    with naming(source):
        return _understand(source, kind, reading)[1]


def _understand(source: Source, kind: Layout | Kinds, reading: Reading) -> tuple[Plan, Preview]:
    possible = kind if isinstance(kind, tuple) else (kind,)
    kinds = _narrowed(possible, reading.get("layout"))
    sheet, notes = open_sheet(source, kinds, reading)
    known, start = _start(sheet, kinds, reading)
    if "model_reply" in (start.headers or ()):
        raise InputError("these are a language model's replies, which never count as people's")
    kinds = _allowed_by(known, kinds, reading)
    grid, escaped = sheet.grid(start.line, start.width), sheet.escaped
    del sheet  # The file's bytes would be a quarter of the peak memory.
    grid, left_out = clean(grid, start.headers, escaped=escaped, lists=are_lists(kinds))
    cells = Cells.of(grid, start.headers, [*notes, *start.notes, *left_out])
    if reading.get("uses") is not None and not known.has_uses:
        cells.notes.append("these are not DURel's judgments, so the file of uses was not needed")
    plan, question = assign(known.apply(cells, kinds, reading), kinds, known, reading)
    if reading.get("header") is None:
        _point_out_first_row(plan)
    preview = _preview(plan, kinds, possible)
    if question:
        question.preview = preview
    return plan, replace(preview, question=question)


def _narrowed(kinds: Kinds, name: str | None) -> Kinds:
    """`--layout` names a known layout, or one of the kinds."""
    named = tuple(kind for kind in kinds if kind.key == (name or "").replace("_", "-"))
    if name and not named and name not in (known.name for known in KNOWN):
        choices = ", ".join([*(kind.key for kind in kinds), *(known.name for known in KNOWN)])
        raise InputError(f"the layout must be one of {choices}, not {listed([name])}")
    return named or kinds


def _start(sheet: Sheet, kinds: Kinds, reading: Reading) -> tuple[Known, Start]:
    head = sheet.head
    start = find_start(head, kinds, head[0] if sheet.headed and head else None)
    known, header = recognise(head, start, reading.get("layout"))
    if (known.keeps_titles or reading.get("header") is False) and not sheet.headed:
        start = without_header(head)
    elif header := header or (None if start.headers else _chosen_header(head, start, reading)):
        start = find_start(head, kinds, header)
    if known.headers and not start.headers:
        start = replace(start, headers=known.headers.split())
    if known.ragged:
        start = replace(start, width=max(start.width, *(row.width for row in sheet.rows())))
    return known, start


def _chosen_header(head: list[Row], start: Start, reading: Reading) -> Row | None:
    """The first row is the header if the user says so, or chose a column by one of its words."""
    first = next(row for row in head if row.line == start.line)
    chosen = {names.key(str(name)) for name in (reading.get("columns") or {}).values()}
    named = any(one in chosen and not one.isdigit() for one in map(names.key, first.filled) if one)
    return first if named or reading.get("header") else None


def _allowed_by(known: Known, kinds: Kinds, reading: Reading) -> Kinds:
    """A known layout of one kind is not read as another, unless the user chooses its columns."""
    if not known.kind or reading.get("columns") or all(kind.any_table for kind in kinds):
        return kinds
    if same := tuple(kind for kind in kinds if known.kind.key in (kind.key, kind.family)):
        return same
    wanted = kinds[0].name if len(kinds) == 1 else "what is needed here"
    cause = f"this table holds {known.kind.name}, not {wanted}"
    if (other := known.otherwise) and other.kind in kinds:
        answer = Answer.columns(other.columns)
        raise Question(f"{cause}. To read it as {other.kind.name}, give {answer.option}", [answer])
    raise InputError(cause)


def _point_out_first_row(plan: Plan) -> None:
    """Over words alone, a header in another language looks just like an item."""
    if plan.cells.has_header or any(one.kind in ("number", "vote") for one in plan.layout.required):
        return
    if not any(column.is_numeric for column in plan.cells.columns):
        first = listed([column.cells.text(0) for column in plan.cells.columns])
        plan.notes.append(
            f"line {plan.cells.lines[0]}: {first} was read as an item; if it is a header, "
            "say so with --header"
        )


def _preview(plan: Plan, kinds: Kinds, possible: Kinds) -> Preview:
    lines = plan.cells.lines[:_PREVIEW_ROWS].tolist()
    columns = [
        ShownColumn(one.label, plan.role(one), tuple(map(one.cells.text, range(len(lines)))))
        for one in plan.cells.columns
    ]
    kinds = tuple(kind for kind in (plan.layout, *kinds) if kind.offered)
    roles = [name for kind in kinds for name in kind.columns + kind.item_columns]
    if any(kind.spread and kind.spread.person for kind in kinds):
        roles.append(RATER)
    return Preview(
        columns=tuple(columns),
        lines=tuple(lines),
        roles=tuple(dict.fromkeys(roles)),
        kind=plan.layout.key,
        kinds={kind.key: kind.name for kind in possible if kind.offered},
        known=None if plan.known is PLAIN else plan.known.name,
        takes_missing=any(one.answer for one in plan.layout.required),
        takes_uses=plan.known.has_uses,
    )
