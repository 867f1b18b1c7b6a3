"""The `gold` and `compare` commands and the table reader, on paths and DataFrames."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from wordjury import tables
from wordjury.errors import InputError
from wordjury.evaluation import StandardSource, as_standard
from wordjury.reading import Reading
from wordjury.sources.tabular import located
from wordjury.spaces.model import Model
from wordjury.standards import Standard, comparison
from wordjury.tables.read.reader import Source, placed
from wordjury.tasks import all_tasks, task_layouts
from wordjury.tasks.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Gold:
    """What judgments come to. `standard` is ready for `evaluate`; a recall pool has none."""

    table: pd.DataFrame
    statistics: dict[str, Any]
    details: dict[str, pd.DataFrame]
    notes: tuple[str, ...]
    standard: Standard | None
    model: Model | None = None  # Only where the task's result is a model.


def read_table(source: Source, kind: str = "", **reading: Unpack[Reading]) -> pd.DataFrame:
    """A table however it was saved, with the usual column names. `attrs["notes"]` has remarks."""
    key, known = kind or reading.get("layout") or "", tables.layouts.all_layouts()
    if (layout := known.get(key.replace("_", "-"))) is None:
        raise InputError(f"the layout must be one of {', '.join(known)}, not {key!r}")
    layouts = task_layouts(layout.key) if layout.key in all_tasks() else layout
    table = tables.read_table(located(source), layouts, **reading)
    table.frame.attrs["notes"] = list(table.notes)
    return table.frame


def analyse(source: Source, task: str, **options: Any) -> Gold:
    """`wordjury gold TASK`, for any task. `options` are its settings and the reading options."""
    reading: Any = {name: options.pop(name) for name in Reading.__annotations__ if name in options}
    recipe = Recipe(task, reading.get("language"), **options)
    table = tables.read_table(located(source), recipe.layouts, **reading)
    recipe = recipe.for_layout(table.layout)
    try:
        found = recipe.analyse(table.frame)
    except InputError as error:
        raise placed(error, source) from None
    return Gold(
        found.table,
        found.statistics,
        details={name: frame for name, frame in found.tables.items() if name != "table"},
        notes=(*table.notes, *found.notes),
        standard=recipe.standard(found, table.name) if recipe.task.standard_type else None,
        model=recipe.model(found, Path(table.name).stem) if recipe.task.offers_model else None,
    )


def gold_recall(source: Source, **reading: Unpack[Reading]) -> Gold:
    """Pool `participant, stimulus, response` into candidates."""
    return analyse(source, "recall", **reading)


def gold_votes(
    source: Source,
    *,
    panel: int | None = None,
    threshold: float | None = None,
    method: str = "majority",
    **reading: Unpack[Reading],
) -> Gold:
    """Synonyms from `participant, stimulus, candidate, vote`. `method` may be "dawid-skene"."""
    return analyse(source, "votes", panel=panel, threshold=threshold, method=method, **reading)


def gold_ratings(
    source: Source,
    *,
    scale: tuple[float, float] | None = None,
    level: str = "interval",
    average: str = "mean",
    by: str | None = None,
    **reading: Unpack[Reading],
) -> Gold:
    """Scores from `participant, rating` and `word1, word2` or `word`, or a column a rater."""
    return analyse(source, "ratings", scale=scale, level=level, average=average, by=by, **reading)


def compare_standards(
    first: StandardSource, second: StandardSource, **reading: Unpack[Reading]
) -> comparison.Comparison:
    """How two standards agree on their common pairs: `.statistics` and `.pairs`."""
    return comparison.compare_standards(*(as_standard(one, **reading) for one in (first, second)))
