"""Results in words, the same on a page and in a terminal."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from wordjury.items import Shape
from wordjury.standards import get_type
from wordjury.stats import LEVEL

if TYPE_CHECKING:
    from pandas import DataFrame

# Covering less of a standard than this suggests that the words do not match.
MIN_COVERAGE = 0.05
# What a result and its tables are `answered_by`, where a model took the participants' task.
LANGUAGE_MODEL = "language model"
# By the key of a summary that earns it.
_MARKS = {
    "simulated": "simulated",
    "answered_by": LANGUAGE_MODEL,
    "fitted": "fitted",
    "ignores_context": "ignores context",
    "short_list": "short list",
}


class FigureLine(NamedTuple):
    label: str
    value: str
    remarks: str


def shortened(text: str, length: int) -> str:
    """For a figure. Names often differ only at their end, so the middle goes."""
    return text if len(text) <= length else f"{text[: length // 2]}…{text[1 - length // 2 :]}"


def labels_of(items: "DataFrame", shape: Shape) -> list[str]:
    rows: list[Any] = items[list(shape.words)].to_dict("records")
    return [shape.label(row) for row in rows]


def number(value: float | None, places: int = 3) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.{places}f}"


def span(interval: Sequence[float | None] | None) -> str:
    low, high = map(number, interval or (None, None))
    return "" if low == "–" else f"{low} to {high}"


def p_text(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def verdict(test: Mapping[str, Any]) -> str:
    """A row of `compare_models` in a word or a few."""
    if test["significant"]:
        return "significant"
    return "not significant on what both have" if test["p_holm"] < LEVEL else "not significant"


def figure_lines(summary: Mapping[str, Any]) -> list[FigureLine]:
    """Each figure that a result has."""
    type, lines = get_type(summary["kind"]), []
    for measure in (*type.measures, *type.baselines):
        if (value := number(summary.get(measure.key))) != "–":
            interval = span(summary.get(measure.interval))
            remarks = [f"95% interval {interval}"] if interval else []
            remarks += [p_text(summary[measure.p_value])] if measure.p_value else []
            lines.append(FigureLine(measure.label, value, ", ".join(remarks)))
    return lines


def marks_of(summary: Mapping[str, Any]) -> list[str]:
    """What a reader must know before quoting a result."""
    return [mark for key, mark in _MARKS.items() if summary.get(key)]


def describe(results: Sequence[Any], tests: Sequence[Mapping[str, Any]] = ()) -> str:
    """Results on one standard, and the tests between them, for a terminal."""
    lines = []
    for result in results:
        marks = marks_of(result.summary())
        marks += [f"{key} {value}".removesuffix(" True") for key, value in result.options.items()]
        covered = f"covers {result.covered:,} of {result.items:,} {result.type.scored_unit}"
        heading = f"{result.model} on {result.standard}: "
        heading += covered if result.applicable else "not applicable"
        lines.append(heading + (f" ({', '.join(marks)})" if marks else ""))
        figures = figure_lines(result.summary()) if result.applicable else []
        width = max([20, *(len(one.label) + 1 for one in figures)])
        for name, value, remarks in figures:
            lines.append(f"  {name:<{width}}{value:>6}  {remarks}".rstrip())
    for test in tests:
        lines.append(
            f"{test['first']} less {test['second']}, on all items: {test['difference']:+.3f} "
            f"({span([test['low'], test['high']])}), {p_text(test['p_holm'])}, {verdict(test)}"
        )
        if test["p_holm"] >= LEVEL and not math.isnan(needed := test["items_needed"]):
            unit = results[0].type.scored_unit
            lines.append(f"  About {needed:,.0f} {unit} would show a true difference of this size.")
    return "\n".join(lines)
