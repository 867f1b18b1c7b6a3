"""Stored results in order: on one standard with the tests between them, and across standards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.conf.locale import LANG_INFO

from benchmarks.models import GoldStandard
from vectors.comparisons import contest
from vectors.models import Evaluation, options_key, tell_apart, with_marks
from vectors.order import in_order
from wordjury.standards.base import Measure
from wordjury.standards.wording import number, span
from wordjury.words import base_language

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.scoreboard.table import Column, ScoreTable


@dataclass(frozen=True)
class Row:
    result: Evaluation
    rank: int | None
    above: list[int]  # the ranks of the results that are significantly worse
    figures: list[float | None]

    @property
    def above_text(self) -> str:
        """Such as "2, 4–7"."""
        runs = groupby(enumerate(self.above), lambda pair: pair[1] - pair[0])
        spans = [[rank for _, rank in run] for _, run in runs]
        return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in spans)


class Leaderboard:
    """The results on one standard that a researcher may see, the best first."""

    def __init__(self, standard: GoldStandard, user: Any) -> None:
        self.standard = standard
        self.type = standard.type
        results = Evaluation.objects.visible_to(user).filter(standard=standard)
        self.results = in_order(results.listed())
        tell_apart(result.model for result in self.results)
        self.scored = [result for result in self.results if result.score is not None]
        self.measures = explained(standard, self.results)
        self.figures = [
            one for one in self.measures if one in self.type.measures and one != self.type.ranking
        ]

    @property
    def title(self) -> str:
        return self.results[0].standard_label if self.results else str(self.standard)

    @property
    def lines(self) -> dict[str, float]:
        return _baselines(self.standard)

    @cached_property
    def _tests(self) -> "DataFrame":
        """`first` and `second` are places in the order, from 1."""
        from wordjury.stats.significance import table_of

        tests = table_of(contest(self.scored).tests())
        places = {result.pk: place for place, result in enumerate(self.scored, 1)}
        return tests.assign(first=tests["first"].map(places), second=tests["second"].map(places))

    @cached_property
    def rows(self) -> list[Row]:
        significant = self._tests[self._tests["significant"]]
        above = significant.groupby("first")["second"].agg(list).to_dict()
        scores = [result.ranked_as for result in self.scored]
        # Equal scores share a rank.
        ranks = {place: scores.index(score) + 1 for place, score in enumerate(scores, 1)}
        return [
            Row(
                result,
                ranks.get(place),
                sorted({ranks[lower] for lower in above.get(place, [])}),
                [result.summary.get(one.key) for one in self.figures],
            )
            for place, result in enumerate(self.results, 1)
        ]

    def tests(self) -> "DataFrame":
        """The paired test of each two results, as `wordjury.compare_models` gives it."""
        labels = {rank: result.label for rank, result in enumerate(self.scored, 1)}
        tests = self._tests.assign(**{c: self._tests[c].map(labels) for c in ("first", "second")})
        if self.results and self.results[0].superseded:
            tests = tests.assign(superseded_by_version=self.results[0].last_version)
        simulated = any("simulated" in result.marks for result in self.scored)
        return tests.assign(simulated=True) if simulated else tests

    def table(self) -> "DataFrame":
        """Every figure of every result, in full precision."""
        table = results_table(self.results)
        table.insert(0, "rank", [row.rank for row in self.rows])
        table.insert(1, "significantly_above", [" ".join(map(str, r.above)) for r in self.rows])
        return table.astype({"rank": "Int64"})

    def printed(self) -> "DataFrame":
        """The table for a paper."""
        from pandas import DataFrame

        score = self.type.ranking.label
        rows = [
            {
                "Rank": str(row.rank or ""),
                "Model": with_marks(row.result.label, row.result.marks),
                score: number(row.result.score),
                "95% interval": span(row.result.interval),
                "Significantly above": row.above_text,
                **{one.label: number(row.result.summary.get(one.key)) for one in self.figures},
                "Covered": row.result.coverage,
            }
            for row in self.rows
        ]
        rows += [{"Model": label, score: number(value)} for label, value in self.lines.items()]
        return DataFrame(rows).fillna("")


@dataclass(frozen=True)
class Entry:
    """A model under one set of options, with its result and its rank on each standard."""

    result: Evaluation
    cells: list[Evaluation | None]
    ranks: list[float]

    @property
    def mean_rank(self) -> float:
        return sum(self.ranks) / len(self.ranks)


@dataclass(frozen=True)
class Overview:
    """Models by standards, for one language."""

    language: str
    columns: list[Evaluation]  # one result on each standard
    entries: list[Entry]

    @property
    def language_name(self) -> str:
        return language_name(self.language)

    @property
    def lines(self) -> dict[str, list[float | None]]:
        """What people reach on each standard."""
        known = [_baselines(one.standard) for one in self.columns]
        return {label: [one.get(label) for one in known] for lines in known for label in lines}

    def table(self) -> "ScoreTable":
        """As `wordjury benchmark` gives it."""
        from wordjury.scoreboard.table import Cell, Column, ScoreTable, numbered

        columns = []
        names = numbered([one.standard_label for one in self.columns])
        for place, (name, one) in enumerate(zip(names, self.columns, strict=True)):
            results = [entry.cells[place] for entry in self.entries]
            cells = [Cell.of(r.score, r.summary, r.marks) if r else None for r in results]
            column = Column(name, one.standard.type, one.standard.baselines, cells)
            columns.append(_tested(results, column))
        return ScoreTable([entry.result.label for entry in self.entries], columns)


def language_name(language: str) -> str:
    return str(LANG_INFO.get(language, {}).get("name", language or "Other standards"))


def _tested(results: Sequence[Evaluation | None], column: "Column") -> "Column":
    """The column with its best scores marked."""
    from wordjury.stats.ranks import standings

    places = {one.pk: place for place, one in enumerate(results) if one}
    compared = contest(filter(None, results))
    found = standings(compared.ids, compared.led_by_gaps, compared.tests())
    return column.marked({places[pk]: marks for pk, marks in found.items()})


def explained(standard: GoldStandard, results: list[Evaluation]) -> list[Measure]:
    """The figures that have a meaning to tell and that some result has, the ranking one first."""
    type = standard.type
    return [
        measure
        for measure in dict.fromkeys([type.ranking, *type.measures, *type.baselines])
        if measure.meaning and any(one.summary.get(measure.key) is not None for one in results)
    ]


def _baselines(standard: GoldStandard) -> dict[str, float]:
    """What people reach, to read the scores against."""
    known = standard.baselines
    return {one.label: known[one.key] for one in standard.type.baselines if one.key in known}


def newest_version(standard: GoldStandard, user: Any) -> GoldStandard:
    """The last version of a standard that this researcher may see."""
    return standard.versions().visible_to(user).order_by("version").last() or standard


def newest_results(user: Any) -> list[Evaluation]:
    """The results on the last version of each standard that has any."""
    visible = Evaluation.objects.visible_to(user)
    standards = GoldStandard.objects.filter(pk__in=visible.values("standard")).newest()
    found = in_order(visible.filter(standard__in=standards).listed())
    tell_apart(result.model for result in found)
    return found


def overviews(results: Iterable[Evaluation]) -> list[Overview]:
    by_language: dict[str, list[Evaluation]] = {}
    for result in results:
        by_language.setdefault(base_language(result.standard.language), []).append(result)
    return [_overview(language, group) for language, group in by_language.items()]


def _overview(language: str, results: list[Evaluation]) -> Overview:
    columns = {result.standard: result for result in results}
    found = {(one.model_id, one.key, one.standard_id): one for one in results}
    rows = {(one.model_id, one.key): one for one in sorted(results, key=lambda one: one.pk)}
    entries = [Entry(result, [], []) for result in rows.values()]
    for standard in columns:
        cells = [
            found.get((row.model_id, _key_on(standard, row), standard.pk)) for row in rows.values()
        ]
        ranks = _ranks(cells, standard.type.ranking)
        for entry, cell, rank in zip(entries, cells, ranks, strict=True):
            entry.cells.append(cell)
            entry.ranks.append(rank)
    entries.sort(key=lambda entry: entry.mean_rank)
    return Overview(language, list(columns.values()), entries)


def _key_on(standard: GoldStandard, result: Evaluation) -> str:
    """Where an option has no bearing on a standard, the result without it stands in."""
    bearing = result.options.keys() & standard.type.options
    return options_key({name: result.options[name] for name in bearing})


def _ranks(column: list[Evaluation | None], measure: Measure) -> list[float]:
    """Equal scores share their ranks. No score is last, so that skipping a standard cannot win."""
    scores = [measure.best_first(cell.ranked_as if cell else None) for cell in column]
    ordered = sorted(scores)
    return [ordered.index(score) + (ordered.count(score) + 1) / 2 for score in scores]


def results_table(results: Iterable[Evaluation]) -> "DataFrame":
    """A row for each result, with a column for each figure."""
    from pandas import DataFrame

    from wordjury.evaluation import flat_summary

    return DataFrame([flat_summary(result.figures) for result in results])
