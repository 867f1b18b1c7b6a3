"""Standards and raw judgments that were gathered elsewhere."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import storing, withholding
from benchmarks.kinds import task_workflow
from benchmarks.kinds.base import Tables
from benchmarks.models import GoldStandard, task_making
from wordjury.codes import respelt
from wordjury.errors import InputError, reworded
from wordjury.language.common_words import language_of
from wordjury.reading import RATER, Reading
from wordjury.standard_files import preview_standard, read_standard
from wordjury.standards import Standard
from wordjury.tables import Preview, read_table
from wordjury.tables.read.grid import quoted
from wordjury.tables.read.reader import Source, placed
from wordjury.tasks import get_task, task_layouts
from wordjury.tasks.base import Analysis, Task
from wordjury.tasks.recipe import Recipe
from wordjury_base import history
from wordjury_base.commands import reading_of
from wordjury_base.wording import for_a_page


@dataclass(frozen=True)
class _Read:
    """The standard's notes may quote the file. Only those of the analysis are published."""

    standard: Standard
    task: Task | None
    analysis: Analysis
    preview: Preview | None
    recipe: Recipe | None = None  # None if the table is as it was published.


def import_standard(
    source: Source,
    *,
    name: str = "",
    owner: Any,
    holds: str = "standard",
    credit: str = "",
    notes: Sequence[str] = (),
    keep: Sequence[str] = (),
    **options: Any,
) -> GoldStandard:
    """`holds` says what the file has: a finished `standard` of any type, or a task's judgments.

    Its further columns are left out, except those in `keep`. `options` are those of `Reading`,
    and the task's settings.
    """
    reading = reading_of(options)
    settings = {key: options[key] for key in options.keys() - Reading.__annotations__.keys()}
    try:
        if holds == "standard":
            read = _finished(source, reading, settings)
        else:
            raw = read_table(source, task_layouts(holds), **reading)
            read = _judged(raw.frame, Recipe(raw.layout.key, reading.get("language"), **settings))
            noted = replace(read.standard, notes=raw.notes + read.standard.notes)
            read = replace(read, standard=noted, preview=raw.preview)
        tables = _listed(read, keep)
    except InputError as error:
        raise placed(error, source) from None
    private = _without_people(read.standard.notes, read.preview, keep)
    if lost := read.standard.table.shape[1] - tables["table"].shape[1]:
        private.append(
            f"further columns were left out: {lost:,}; to keep one, name it when you import"
        )
    standard = replace(
        read.standard,
        name=(name or _default_name(read, owner, holds, whole=not lost))[:200],
        table=tables["table"],
        notes=(*notes, *private),
    )
    file = "a table" if isinstance(source, pd.DataFrame) else _file_name(source)
    version = storing.new_version(
        standard,
        read.analysis.statistics,
        read.recipe,
        file=file,
        item_columns=keep,
        notes=[*notes, *read.analysis.notes],
    )
    version.owner, version.credit, version.language = owner, credit, told_language(standard)
    tables = task_workflow(read.task).imported_tables(tables)
    storing.save_version(version, storing.table_parts(tables))
    history.record(owner, version, f"Imported from {file}.")
    return version


def told_language(standard: Standard) -> str:
    """The stated language. Failing that, where scoring needs one, the one that its words show."""
    if standard.language or not standard.type.ranks_vocabulary:
        return standard.language or ""
    return language_of(standard.type.words(standard.table)) or ""


def _judged(judgments: pd.DataFrame, recipe: Recipe) -> _Read:
    people = judgments.get("participant", pd.Series("", judgments.index)).fillna("")
    numbers = {person: f"p{n}" for n, person in enumerate(people.unique(), 1) if person}
    frame = judgments.assign(participant=respelt(people, lambda person: numbers.get(person, "")))
    analysis = recipe.analyse(frame)
    if analysis.table.empty:
        raise InputError(f"these {recipe.task.label} would make an empty standard")
    analysis.tables["judgments"] = frame
    return _Read(recipe.standard(analysis, ""), recipe.task, analysis, None, recipe)


def _finished(source: Source, reading: Reading, settings: Mapping[str, Any]) -> _Read:
    """The values stay as published. If the file has each person's too, they give the statistics."""
    standard, preview = read_standard(source, **reading), preview_standard(source, **reading)
    task = task_making(standard.kind)
    judgments = task_workflow(task).judgments_behind(standard, source, reading, settings)
    if task is None or judgments is None:
        return _Read(standard, task, Analysis(dict(standard.companions)), preview)
    recipe = Recipe(task.name, standard.language, scale=settings.get("scale"))
    own = _judged(judgments, recipe)
    if not _agree(own.standard, standard):
        return _Read(standard, task, own.analysis, preview)
    worked_out = replace(own.standard, name=standard.name, notes=standard.notes)
    return replace(own, standard=worked_out, preview=preview)


def _agree(first: Standard, second: Standard) -> bool:
    values = [one.name for one in first.type.layout.required if one.kind == "number"]
    if len(first.table) != len(second.table):
        return False
    return np.allclose(first.table[values], second.table[values], rtol=0, atol=1e-6)


def _listed(read: _Read, keep: Sequence[str]) -> Tables:
    """The tables with only the columns that may be kept."""
    standard, tables = read.standard, read.analysis.tables | {"table": read.standard.table}
    if missing := [name for name in keep if name not in standard.table]:
        raise InputError(
            f"{quoted(missing[0])} cannot be kept: no such column has one value for each item"
        )
    for name, table in tables.items():
        if read.task and name == "judgments":
            tables[name] = withholding.of_judgments(table, read.task, keep, imported=True)
        elif name == "breakdown":
            tables[name] = withholding.of_groups(table, keep)
        elif standard.type.shape.words[0] in table:
            tables[name] = withholding.of_items(table, standard.type, read.task, keep)
    return {name: table for name, table in tables.items() if len(table) or name != "breakdown"}


def _without_people(
    notes: Iterable[str], preview: Preview | None, keep: Sequence[str]
) -> list[str]:
    """Columns of single people, and those that are not read, may be headed by somebody's name."""
    notes = [for_a_page(reworded(note, _without_raters)) for note in notes]
    for number, column in enumerate(preview.columns if preview else (), 1):
        if column.role in (RATER, None) and column.label not in keep:
            notes = [note.replace(quoted(column.label), f"column {number}") for note in notes]
    return notes


def _without_raters(option: str, value: str) -> str:
    return f"--{option}" if option == "raters" or not value else f"--{option} {shlex.quote(value)}"


def _default_name(read: _Read, owner: Any, holds: str, *, whole: bool) -> str:
    """A name is published, and a file that tells of single people may be named after one."""
    known = read.preview and read.preview.known
    if holds == "standard" and (known or (whole and not read.analysis.statistics)):
        return read.standard.name
    stem = f"Imported {get_task(holds).label}" if holds != "standard" else "Imported standard"
    taken = set(GoldStandard.objects.filter(owner=owner).values_list("name", flat=True))
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def _file_name(source: Any) -> str:
    return str(getattr(source, "name", source)).replace("\\", "/").rsplit("/", 1)[-1]
