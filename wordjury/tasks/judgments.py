"""What the long tables of judgments have in common: who counts, and which rows are one word."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.codes import (
    Codes,
    first_rows,
    item_codes,
    joint_codes,
    occurrence,
)
from wordjury.items import Shape
from wordjury.tasks.base import Task
from wordjury.words import base_language, fold

# Items taken from an earlier standard bring these along, but they describe that one's panel.
OF_EARLIER_PANEL = ("average_rater", "ceiling")


def flag(frame: pd.DataFrame, column: str, default: bool = False) -> NDArray[np.bool_]:
    """A true-or-false column that the table may lack."""
    if column not in frame:
        return np.full(len(frame), default)
    return frame[column].astype("boolean").to_numpy(dtype=bool, na_value=default)


def numbers(frame: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """A column of numbers that the table may lack; NaN where there is none."""
    if column not in frame:
        return np.full(len(frame), np.nan)
    return pd.to_numeric(frame[column], errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def counted(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows that count: no excluded people, surplus votes, checks or practice."""
    counts = flag(frame, "counted", default=True)
    return frame if counts.all() else frame[counts]


def in_earnest(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows of real items, whether or not the judgment counts. Each item has at least one."""
    if "standing" not in frame:
        return counted(frame)
    real = flag(frame, "counted", default=True) | frame["standing"].isin(["excluded", "unasked"])
    return frame if real.all() else frame[real]


def with_everyone(frame: pd.DataFrame, shape: Shape) -> pd.DataFrame:
    """The judgments that would count had nobody been excluded: each panel's first."""
    rows = frame[frame["standing"].isin(["counted", "surplus", "excluded", "unasked"])]
    items = item_codes(rows, shape)
    # One person's answer to an item may be several rows.
    trials = joint_codes(items, pd.factorize(rows["participant"], use_na_sentinel=False)[0])
    place = occurrence(items[first_rows(trials)])[trials]
    return rows.assign(counted=(rows["standing"] != "unasked") & ~(place >= numbers(rows, "panel")))


def is_simulated(frame: pd.DataFrame) -> bool:
    return bool(flag(frame, "simulated").any())


def judged_items(frame: pd.DataFrame, shape: Shape, language: str | None) -> Codes:
    """A number for each row's item, where letter case may be a slip or may carry meaning.

    It carries meaning in German, in a study's own export, and where one person judged both
    spellings.
    """
    exact = item_codes(frame, shape)
    if base_language(language) == "de" or "standing" in frame:
        return exact
    folded = item_codes(frame.iloc[first_rows(exact)], shape, fold)
    if folded.max(initial=-1) + 1 == len(folded):
        return exact
    folded, people = folded[exact], pd.factorize(frame["participant"], use_na_sentinel=False)[0]
    met = first_rows(joint_codes(people, exact))
    twice = met[occurrence(joint_codes(people[met], folded[met])) > 0]
    return joint_codes(folded, np.where(np.isin(folded, folded[twice]), exact, 0))


def case_notes(items: pd.DataFrame, shape: Shape) -> list[str]:
    """Points out the items, one a row, that differ from another only in letter case."""
    items = items.iloc[first_rows(item_codes(items, shape))]
    twins = items[pd.Series(item_codes(items, shape, fold)).duplicated(keep=False).to_numpy()]
    if twins.empty:
        return []
    shown = ", ".join(f"“{shape.label(item)}”" for _, item in twins.head(6).iterrows())
    return [f"{len(twins):,} items differ only in letter case, and were kept apart: {shown}"]


def item_columns(
    frame: pd.DataFrame, task: Task, items: Codes, taken: Iterable[str]
) -> pd.DataFrame:
    """The further columns that describe an item, such as `english1`, one row an item.

    Outside a study's export, an unknown column must show that it is about items and not people,
    by holding the same value for different people.
    """
    left_out = [*(one.name for one in task.judgment_fields), *OF_EARLIER_PANEL, *taken]
    rows, columns = first_rows(items), {}
    for name in frame.columns.difference(left_out, sort=False):
        values = pd.factorize(frame[name])[0]
        if (values != values[rows][items]).any():
            continue
        if "standing" in frame or task.field(name) or _is_shared(frame, name, items):
            columns[name] = frame[name].iloc[rows].reset_index(drop=True)
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows)))


def _is_shared(frame: pd.DataFrame, column: str, items: Codes) -> bool:
    """Whether the column is filled in for an item that several people judged."""
    people = pd.factorize(frame["participant"])[0]
    cells = frame[column][people != people[first_rows(items)][items]]
    return bool((cells.notna() & (cells != "")).any())
