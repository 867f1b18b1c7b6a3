"""The columns that a version may keep and publish. Any other could say who somebody is."""

import re
from collections.abc import Collection, Iterable
from functools import partial

import pandas as pd
from pandas.api.types import is_numeric_dtype

from survey.models import Standing
from wordjury.codes import respelt
from wordjury.fields import PARTICIPANT, Field
from wordjury.standards import StandardType
from wordjury.tasks.base import Task

_STANDINGS = [*Standing.values, "unasked"]
_MODEL = re.compile(r"[^;\s][^;]* \(#(\d+)\)")


def of_items(
    table: pd.DataFrame, type: StandardType, task: Task | None, further: Collection[str]
) -> pd.DataFrame:
    """Of a standard or a table behind it. `further` are the columns that a researcher chose."""
    declared = [*filter(None, map(type.field, table)), *(task.results if task else ())]
    return _only(table, declared, further)


def of_groups(table: pd.DataFrame, further: Collection[str]) -> pd.DataFrame:
    """Of a breakdown, whose groups are the values of further columns."""
    return table[table["column"].isin(further)]


def of_people(table: pd.DataFrame, task: Task) -> pd.DataFrame:
    """Of an analysis's table of participants."""
    return _only(table, [PARTICIPANT, *task.words, *task.results], ())


def of_judgments(
    table: pd.DataFrame, task: Task, further: Collection[str], *, imported: bool
) -> pd.DataFrame:
    declared = [one for one in task.columns if one not in task.results]
    further = task.carrying(further)
    # Times that run past the usual limit would show who was given more. 0 is an unknown limit.
    if "limit_ms" in table and len(set(table["limit_ms"].dropna().unique()) - {0}) > 1:
        table = table.drop(columns="time_ms", errors="ignore")
    if not imported:
        own = [one.name for one in declared if one.public != "never"]
        return _only(table, [], [*own, *further])
    table = _only(table, declared, further)
    if "standing" in table:
        table["standing"] = table["standing"].where(table["standing"].isin(_STANDINGS), "")
    return table


def _only(table: pd.DataFrame, declared: Iterable[Field], further: Collection[str]) -> pd.DataFrame:
    """An imported column of text is not let through for being named like a figure."""
    public = {
        one.name
        for one in declared
        if one.public == "always" and one.name in table
        if one.kind not in ("number", "flag") or is_numeric_dtype(table[one.name])
    }
    return table[[name for name in table if name in public or name in further]]


def with_unnamed_origins(table: pd.DataFrame) -> pd.DataFrame:
    """`Secret (#7); Other (#9)` becomes `model (#7); model (#9)`.

    A study and its standard can be shared later with people who may not see the models.
    """
    if "origin" not in table:
        return table
    return table.assign(origin=respelt(table["origin"], partial(_MODEL.sub, r"model (#\1)")))


def with_own_origins(table: pd.DataFrame) -> pd.DataFrame:
    """Version 0.1 mixed an imported file's column `origin` with Wordjury's marks."""
    if "origin" not in table:
        return table
    own = table["origin"].fillna("").str.fullmatch(r"recall|(model \(#\d+\)(; )?)+")
    return table.assign(origin=table["origin"].where(own))
