"""What the table holds, whether its results are fresh or stored."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import pandas as pd

from wordjury.standards.base import StandardType
from wordjury.stats.ranks import BEST, standings
from wordjury.stats.significance import Rival, paired_test


@dataclass(frozen=True)
class Cell:
    """`score` is on all of a standard's items. It is NaN where it is not defined."""

    score: float
    coverage: float = 0
    marks: tuple[str, ...] = ()
    best: bool = False
    applicable: bool = True

    @classmethod
    def of(cls, score: float | None, summary: Mapping[str, Any], marks: Sequence[str]) -> "Cell":
        return cls(
            math.nan if score is None else score,
            summary["covered"] / summary["items"],
            tuple(marks),
            applicable=summary["applicable"],
        )


@dataclass(frozen=True)
class Column:
    """A standard, with a cell for each model: None for one that was not scored on it."""

    name: str
    type: StandardType
    baselines: Mapping[str, float]
    cells: Sequence[Cell | None]

    def tested(self, rivals: Sequence[Rival]) -> "Column":
        """With the best scores marked. A rival's name is the place of its cell."""
        rivals = sorted(rivals, key=lambda one: self.type.ranking.best_first(one.score))
        pairs = list(combinations(rivals, 2))
        led_by_gaps = {(one.name, later.name) for one, later in pairs if one.leads_by_gaps(later)}
        tests = [paired_test(one, later) for one, later in pairs]
        return self.marked(standings([one.name for one in rivals], led_by_gaps, tests))

    def marked(self, standings: Mapping[int, set[str]]) -> "Column":
        """With each cell's standing, which is given by the cell's place."""
        cells = list(self.cells)
        for place, marks in standings.items():
            if cell := cells[place]:
                all_marks = dict.fromkeys([*cell.marks, *sorted(marks - {BEST})])
                cells[place] = replace(cell, marks=tuple(all_marks), best=BEST in marks)
        return replace(self, cells=cells)


@dataclass(frozen=True)
class ScoreTable:
    models: Sequence[str]
    columns: Sequence[Column]

    @property
    def people(self) -> dict[str, list[float]]:
        """What people reach on each standard, by the row's label. NaN where it is not known."""
        known = {
            line.label: line.key
            for column in self.columns
            for line in column.type.baselines
            if line.key in column.baselines
        }
        return {
            label: [column.baselines.get(key, math.nan) for column in self.columns]
            for label, key in known.items()
        }

    def to_frame(self) -> pd.DataFrame:
        """In full precision. Each standard has its measure, the share covered, and its marks."""
        people = self.people
        parts = [pd.DataFrame({"model": [*self.models, *people]})]
        for place, column in enumerate(self.columns):
            rows = [_figures(cell) for cell in column.cells]
            rows += [{"score": values[place]} for values in people.values()]
            part = pd.DataFrame(rows, columns=["score", "coverage", "best", "marks"])
            part = part.rename(columns={"score": column.type.ranking.key})
            parts.append(part.add_prefix(f"{column.name} "))
        return pd.concat(parts, axis=1)


def numbered(names: list[str]) -> list[str]:
    """Namesakes get a number each."""
    return [
        f"{name} ({names[: place + 1].count(name)})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def _figures(cell: Cell | None) -> dict[str, object]:
    if cell is None or not cell.applicable:
        return {"marks": "not applicable" if cell else "not scored"}
    figures = {"score": cell.score, "coverage": cell.coverage, "best": cell.best}
    return figures | {"marks": "; ".join(cell.marks)}
