"""A table's columns under their headers, and the type of what each holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wordjury.codes import occurrence
from wordjury.errors import InputError
from wordjury.fields import Field
from wordjury.tables.read import names, values
from wordjury.tables.read.grid import Column, Grid, listed, quoted

_PART_OF_SPEECH = re.compile(r"[nvajrs]|nn|vb|jj|rb|noun|verb|adj|adv|adjective|adverb", re.I)


@dataclass(eq=False)
class Headed:
    """One column. Without a header, its label is `column 3`."""

    place: int
    header: str
    label: str
    cells: Column
    aside: bool = False  # Its layout says that it holds neither words nor answers.
    may_answer: bool = True

    @cached_property
    def key(self) -> str:
        return names.key(self.header)

    @cached_property
    def is_empty(self) -> bool:
        return not self.cells.sample

    @cached_property
    def is_numeric(self) -> bool:
        return values.holds_numbers(self.cells)

    @cached_property
    def is_described(self) -> bool:
        """Whether its header says that it holds neither words nor anybody's judgments."""
        tests = names.is_statistic, names.is_identifier, names.is_about_item, names.is_person
        return self.aside or any(test(self.header) for test in tests)

    @cached_property
    def is_row_number(self) -> bool:
        """Whole numbers that rise from row to row."""
        if not all(re.fullmatch("[0-9]{1,15}", cell) for cell in self.cells.sample):
            return False
        numbers = [int(cell) for cell in self.cells.sample]
        return numbers == sorted(set(numbers)) and len(self.cells.texts) == len(self.cells.codes)

    @property
    def is_part_of_speech(self) -> bool:
        return all(map(_PART_OF_SPEECH.fullmatch, self.cells.sample))

    @property
    def is_tag(self) -> bool:
        """A few values that repeat all the way down, as a split or a relation does."""
        return len(set(self.cells.sample)) <= min(8, len(self.cells.sample) / 4)

    def numbers_the_rows_of(self, groups: "Headed") -> bool:
        """Whether it runs 1, 2, 3 for each word of another column."""
        if self.cells.text(0) != "1":
            return False
        places = occurrence(groups.cells.codes) + 1
        return self.cells.tolist() == places.astype(str).tolist()

    def could_hold(self, wanted: Field) -> bool:
        """Whether the cells are of the field's type."""
        if self.is_empty or (wanted.answer and not self.may_answer):
            return False
        if wanted.kind == "number":
            return self.is_numeric
        if wanted.kind == "vote":
            return values.holds_votes(self.cells)
        if wanted.person:
            fractions = self.is_numeric and re.search(r"\.\d*[1-9]", " ".join(self.cells.sample))
            return not (fractions or (self.is_row_number and len(self.cells.codes) > 1))
        if wanted.kind == "label":
            return True
        # A few words may be numbers, as 007 is, but not a whole column of them.
        sample = self.cells.sample
        scores = all(map(values.was_number, sample)) and (len(sample) > 5 or "." in "".join(sample))
        return not scores


@dataclass
class Cells:
    """The columns, each row's line in the file, and notes on what was done to them."""

    columns: list[Headed]
    lines: NDArray[np.int64]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, grid: Grid, headers: list[str] | None, notes: list[str]) -> "Cells":
        columns: dict[str, Headed] = {}
        for place, cells in enumerate(grid.columns):
            header = headers[place] if headers and place < len(headers) else ""
            label = header or f"column {place + 1}"
            while label in columns:
                label += f" (column {place + 1})"
            columns[label] = Headed(place, header, label, cells)
        kept = [column for column in columns.values() if column.header or not column.is_empty]
        return cls(kept, grid.lines, notes)

    @property
    def has_header(self) -> bool:
        return any(column.header for column in self.columns)

    @property
    def contents(self) -> str:
        if self.has_header:
            return listed([column.label for column in self.columns])
        first = listed([column.cells.text(0) for column in self.columns])
        return f"no header, and {first} in its first row"

    def take(self, rows: NDArray) -> "Cells":
        columns = [replace(one, cells=one.cells.take(rows)) for one in self.columns]
        return Cells(columns, self.lines[rows], self.notes)

    def find(self, name: str) -> Headed | None:
        """By its header as written, its header in any spelling, or its number."""
        key = names.key(name)
        matches = (
            *(one for one in self.columns if one.label == name),
            *(one for one in self.columns if key and key in (names.key(one.label), one.key)),
            *(one for one in self.columns if str(one.place + 1) == key.removeprefix("column")),
        )
        return matches[0] if matches else None

    def column(self, name: str) -> Headed:
        if found := self.find(name):
            return found
        raise InputError(f"there is no column {quoted(name)}; the table has {self.contents}")

    def span(self, text: Sequence[str] | str) -> list[Headed]:
        """A list of columns, or `r1:r5`, `4:13`, `Ann,Bo` or `4:`, which runs to the last."""
        if not isinstance(text, str):
            return list(dict.fromkeys(self.column(str(name)) for name in text))
        found: list[Headed] = []
        for part in text.split(","):
            first, colon, last = part.partition(":")
            start = end = self.column(first)
            if colon:
                end = self.column(last) if last else self.columns[-1]
            if end.place < start.place:
                raise InputError(f"in {quoted(part)}, the last column comes before the first")
            found += [one for one in self.columns if start.place <= one.place <= end.place]
        return list(dict.fromkeys(found))

    def name_span(self, chosen: list[Headed]) -> str:
        """What `span` takes for these columns."""
        between = [one for one in self.columns if chosen[0].place <= one.place <= chosen[-1].place]
        if between == chosen:
            return f"{self._name(chosen[0])}:{self._name(chosen[-1])}"
        return ",".join(map(self._name, chosen))

    def _name(self, column: Headed) -> str:
        if column.header and not re.search("[,:]", column.label):
            return column.label
        number = str(column.place + 1)
        return number if self.find(number) is column else f"column {number}"
