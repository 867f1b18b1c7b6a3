"""Several models on several standards."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd

from wordjury.errors import InputError
from wordjury.evaluation import StandardSource, as_standard, evaluate_standard, open_for, several
from wordjury.progress import Progress, silent
from wordjury.reading import Reading
from wordjury.scoreboard import printing
from wordjury.scoreboard.table import Cell, Column, ScoreTable, numbered
from wordjury.sources import catalogue
from wordjury.spaces.model import Model
from wordjury.spaces.schemes import open_each
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.result import Result
from wordjury.standards.wording import marks_of
from wordjury.stats.significance import Rival

DEFAULT_LANGUAGE = "en"


class _Listed(NamedTuple):
    heading: str
    standard: Standard
    notes: Sequence[str]  # For one from the catalogue, its credit in place of remarks on its file.


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """`results` are model by model. `problems` says what was left out, and why."""

    models: list[str]
    standards: list[_Listed]
    grid: list[list[Result | None]]  # A row for each model.
    problems: list[str]

    @property
    def results(self) -> list[Result]:
        return [result for row in self.grid for result in row if result]

    @property
    def notes(self) -> list[str]:
        """Each of the results' notes once, under the standard, the model or both."""
        notes = [f"{one.heading}: {note}" for one in self.standards for note in one.notes]
        told = {note for one in self.standards for note in one.standard.notes}
        for model, row in zip(self.models, self.grid, strict=True):
            listed = zip(self.standards, row, strict=True)
            on = {one.heading: found.notes for one, found in listed if found and found.applicable}
            for note in (note for own in on.values() for note in own if note not in told):
                where = [heading for heading, own in on.items() if note in own]
                about = model if len(where) == len(on) else f"{model} on {', '.join(where)}"
                notes.append(f"{about}: {note}")
        return list(dict.fromkeys(notes))

    @cached_property
    def table(self) -> ScoreTable:
        columns = zip(self.standards, zip(*self.grid, strict=True), strict=True)
        return ScoreTable(
            self.models, [_column(one.heading, one.standard, found) for one, found in columns]
        )

    def __repr__(self) -> str:
        return printing.as_text(self.table)

    def to_frame(self) -> pd.DataFrame:
        return self.table.to_frame()

    def to_markdown(self) -> str:
        return printing.as_markdown(self.table)

    def to_latex(self) -> str:
        return printing.as_latex(self.table)

    def write(self, path: str | os.PathLike[str]) -> None:
        """As CSV, TSV, xlsx, Markdown (.md), LaTeX (.tex) or plain text (.txt), by the ending."""
        printing.write_scores(self.table, Path(path))


def benchmark(
    models: Any,
    on: StandardSource | Iterable[StandardSource] | None = None,
    *,
    lemmas: bool = False,
    phrases: bool = False,
    model_options: Mapping[str, Any] | None = None,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> Benchmark:
    """Score each model on each standard. Each model is read once, and one at a time.

    models: one or a list of whatever `evaluate` takes, or a dict of them by the names to show.
    on: the standards. Without them, the usual public ones of the `language`, or of English.
    model_options: such as {"layer": 2}. Each goes to the models that take it.

    A standard that is out of reach, or on which a model fails, is left out. `problems` says so.
    """
    named = _by_name(models)
    sources = open_each([_existing(source) for _, source in named], **(model_options or {}))
    if on is None:
        reading["language"] = reading.get("language") or DEFAULT_LANGUAGE
        on = [one.name for one in catalogue.usual_standards(str(reading["language"]))]
    standards, problems = _read_standards(on, reading, progress)
    options = Options(lemmas=lemmas, phrases=phrases, progress=progress)
    _announce_calls(sources, [one.standard for one in standards])
    names, grid = [], []
    for (name, _), source in zip(named, sources, strict=True):
        own_name, row = _score(source, standards, options, reading, problems)
        # As on a leaderboard, a row says how its words were looked up.
        chosen = ", ".join(sorted({key for result in row if result for key in result.options}))
        names.append((name or own_name) + (f" ({chosen})" if chosen else ""))
        grid.append(row)
    if not any(map(any, grid)):
        raise InputError(f"nothing could be scored. {problems[-1]}")
    names = _told_apart(names, [source for _, source in named])
    grid = [
        [result and replace(result, model=name) for result in row]
        for name, row in zip(names, grid, strict=True)
    ]
    return Benchmark(names, standards, grid, problems)


def _by_name(models: Any) -> list[tuple[str, Any]]:
    """A mapping of words to vectors is one model, and a mapping of names to models is several."""
    if isinstance(models, Mapping) and not any(map(_is_vector, models.values())):
        named = [(str(name), source) for name, source in models.items()]
    else:
        named = [("", one) for one in (models if isinstance(models, list | tuple) else [models])]
    if not named:
        raise InputError("give at least one model")
    return named


def _is_vector(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", None) == 1


def _existing(source: Any) -> Any:
    """A mistyped name is refused before the models ahead of it have taken their time."""
    if isinstance(source, str | os.PathLike) and ":" not in os.fspath(source):
        path = catalogue.resolve(source)
        if not path.exists() and not any(parent.is_file() for parent in path.parents):
            raise InputError("there is no such file", file=path)
        return path
    return source


def _read_standards(
    on: StandardSource | Iterable[StandardSource], reading: Reading, progress: Progress
) -> tuple[list[_Listed], list[str]]:
    """A fault in a file of the user's own stops everything: it is theirs to put right."""
    standards, kept, problems = [], [], []
    for source in several(on):
        entry = catalogue.named_by(source)
        listed = entry if entry and entry.kind == "standard" else None
        progress("Reading the standards", None)
        # The choices are for the user's files: the catalogue knows its own.
        own = Reading() if listed else reading
        try:
            standard = as_standard(source, **own)
        except InputError as error:
            if not listed:
                raise
            problems.append(f"{listed.label} is left out: {error.message}")
            continue
        if listed:
            standards.append(_Listed(listed.label, standard, [listed.attribution, *listed.notes]))
        else:
            standards.append(_Listed(standard.name, standard, standard.notes))
        kept.append(source)
    if not standards:
        raise InputError(" ".join(["there is no standard to score on.", *problems[:1]]))
    headings = _told_apart([one.heading for one in standards], kept)
    renamed = zip(headings, standards, strict=True)
    return [one._replace(heading=heading) for heading, one in renamed], problems


def _announce_calls(sources: Sequence[Any], standards: list[Standard]) -> None:
    """Models that cost money say so before any is scored, and all that need too much are named."""
    refusals = []
    for model in (one for one in sources if isinstance(one, Model)):
        try:
            model.expect(standards)
        except InputError as error:
            refusals.append(error.message)
    if refusals:
        raise InputError(". ".join(dict.fromkeys(refusals)))


def _score(
    source: Any, listed: list[_Listed], options: Options, reading: Reading, problems: list[str]
) -> tuple[str, list[Result | None]]:
    """The model's name and its results. What goes wrong on a standard is added to `problems`."""
    standards = [one.standard for one in listed]
    model = open_for(source, standards, options, reading)
    if model is not source:
        model.expect(standards)
    options = replace(options, language=model.language)
    if model.takes_any_word:
        options = replace(options, lemmas=False, phrases=False)
    row: list[Result | None] = []
    for done, one in enumerate(listed):
        options.progress(f"Scoring {model.name}", done / len(listed))
        try:
            row.append(evaluate_standard(model, one.standard, options, min_coverage=0))
        except InputError as error:
            problems.append(f"{model.name} has no score on {one.heading}: {error.message}")
            row.append(None)
    return model.name, row


def _told_apart(names: list[str], sources: Sequence[Any]) -> list[str]:
    """Namesakes go by their paths, or else by numbers."""
    counts = Counter(names)
    names = [
        os.fspath(source) if counts[name] > 1 and isinstance(source, str | os.PathLike) else name
        for name, source in zip(names, sources, strict=True)
    ]
    return numbered(names)


def _column(name: str, standard: Standard, results: Sequence[Result | None]) -> Column:
    cells = [
        Cell.of(one.score, one.summary(), marks_of(one.summary())) if one else None
        for one in results
    ]
    column = Column(name, standard.type, standard.baselines, cells)
    scored = [
        (place, one) for place, one in enumerate(results) if one and not math.isnan(one.score)
    ]
    if len(scored) < 2:
        return column
    return column.tested(
        [
            Rival(place, one.score, one.replicates, one.outcomes)
            for place, one in scored
            if one.outcomes
        ]
    )
