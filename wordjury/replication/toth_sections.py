"""Tóth's correlations and diagrams, each with the paper's numbers and the claims drawn from it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from wordjury.errors import InputError
from wordjury.evaluation import compare_models
from wordjury.replication.drawing import add_legend, draw_scores, side_by_side
from wordjury.replication.findings import UNTESTED, Finding, Outcome, by_interval, by_margins
from wordjury.replication.report import Section
from wordjury.standards import Standard
from wordjury.standards.comparison import Comparison, compare_standards
from wordjury.standards.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Windows = dict[tuple[bool, str, int], Result]  # By lemmas, weighting and number of contexts.

_HUNGARIAN = (0.959, 0.950, 0.932)
_MOST_CONTEXTS = 30_000
_BEST, _RESNIK, _HUMAN_LIMIT = 0.56, 0.79, 0.88
_WEIGHTINGS = {"pmi": "PMI", "ppmi": "Positive PMI"}
_MEASURES = {"path": "Path", "resnik": "Resnik"}


def panels(english: Sequence[Standard], panel: Standard, *, published: bool) -> Section:
    first, second, third = english
    # Miller and Charles wrote chord for cord; the paper takes the two for one pair.
    as_chord = replace(first, table=first.table.replace({"word1": {"cord": "chord"}}))
    rows = [
        _correlation(one, other, compare_standards(one, other), "pearson", 0.97)
        for one, other in ((as_chord, second), (second, third))
    ]
    least = min(row["Here"] for row in rows)
    repeatable = by_margins(least - 0.9, ", ".join(f"{row['Here']:.3f}" for row in rows))
    text = (
        "The paper gives the first correlation as both 0.97 and 0.96. Its own tables give 0.958 "
        "where it prints 0.97 for Resnik, and 0.954 where it prints 0.950."
    )
    try:
        across = [compare_standards(panel, other) for other in english]
    except InputError as error:
        figure, carries = None, Outcome(UNTESTED, error.cause)
    else:
        pairs = zip(english, across, _HUNGARIAN, strict=True)
        rows += [_correlation(panel, other, found, "spearman", r) for other, found, r in pairs]
        values = [row["Here"] for row in rows[2:]]
        carries = by_margins(
            np.subtract(values, 0.93), ", ".join(f"{value:.3f}" for value in values)
        )
        figure = _scatter(english, across, panel)
    if not published:
        text += " In the rows of your panel, the paper's figures are those of its Hungarian one."
    findings = [
        Finding(
            "English panels agree with each other, above 0.9", "0.97, 0.97", {"Here": repeatable}
        ),
        Finding(
            "The new panel agrees with all three, above 0.93",
            "0.959, 0.950, 0.932",
            {"Here": carries},
        ),
    ]
    title = "Correlations between panels"
    return Section("panels", title, text, pd.DataFrame(rows), findings, figure)


def _correlation(
    first: Standard, second: Standard, found: Comparison, coefficient: str, paper: float
) -> dict[str, Any]:
    return {
        "Panel": first.name,
        "Against": second.name,
        "Coefficient": coefficient.title(),
        "Paper": paper,
        "Here": found.statistics[coefficient],
        "Pairs": found.statistics["common"],
    }


def _scatter(english: Sequence[Standard], across: list[Comparison], panel: Standard) -> "Figure":
    figure = side_by_side(len(english), height=2.9)
    for axes, other, found in zip(figure.axes, english, across, strict=True):
        axes.scatter(found.pairs["second_score"], found.pairs["first_score"], s=14)
        axes.set(xlabel=other.name, title=f"Spearman {found.statistics['spearman']:.3f}")
    figure.axes[0].set_ylabel(panel.name)
    return figure


class _Runs(NamedTuple):
    """One weighting's results without lemmas and with them, from the fewest contexts up."""

    forms: list[Result]
    lemmas: list[Result]


_CLAIMS: list[tuple[str, str, Callable[[_Runs], Outcome]]] = [
    (
        "Without lemmas, the model correlates with people at p < 0.05",
        "p < 0.05 throughout",
        lambda runs: _significant(runs.forms, 0.05),
    ),
    (
        "With lemmas, it does so at p < 0.01",
        "p < 0.01 throughout",
        lambda runs: _significant(runs.lemmas, 0.01),
    ),
    (
        "Lemmas help",
        "the strongest correlation, 0.56, has them",
        lambda runs: _beats(runs.lemmas[-1], runs.forms[-1]),
    ),
    (
        "More context words help",
        "the strongest correlation has the most",
        lambda runs: _beats(runs.lemmas[-1], runs.lemmas[0]),
    ),
    (
        "The best model stays below the human upper limit of 0.88",
        "0.56",
        lambda runs: _below_people(runs.forms + runs.lemmas),
    ),
]


def diagrams(windows: Windows) -> Section:
    title = "Diagrams 1 and 2: a corpus model against the panel"
    if not windows:
        untested = {"Here": Outcome(UNTESTED, "give --corpus")}
        findings = [Finding(claim, paper, untested) for claim, paper, _ in _CLAIMS]
        text = "Not run: give --corpus, with text in the panel's language."
        return Section("diagrams", title, text, findings=findings)
    series = {
        label: _Runs(
            forms=list(_by_contexts(windows, weighting, lemmas=False).values()),
            lemmas=list(_by_contexts(windows, weighting, lemmas=True).values()),
        )
        for weighting, label in _WEIGHTINGS.items()
    }
    findings = [
        Finding(claim, paper, {label: test(runs) for label, runs in series.items()})
        for claim, paper, test in _CLAIMS
    ]
    rows = [
        {
            "Lemmas": "yes" if lemmas else "no",
            "Weighting": _WEIGHTINGS[weighting],
            "Contexts": contexts,
            "Paper": _BEST
            if (lemmas, weighting, contexts) == (True, "pmi", _MOST_CONTEXTS)
            else np.nan,
            **_figures(result, "Spearman", "ci"),
            "p": result["p_value"],
        }
        for (lemmas, weighting, contexts), result in windows.items()
    ]
    text = (
        "One word each side, with the most frequent words as contexts. PMI is the paper's "
        "weighting. It states one value, 0.56; the rest are only drawn."
    )
    return Section("diagrams", title, text, pd.DataFrame(rows), findings, _diagrams(windows))


def _by_contexts(windows: Windows, weighting: str, *, lemmas: bool) -> dict[int, Result]:
    return {key[2]: one for key, one in windows.items() if key[:2] == (lemmas, weighting)}


def _significant(results: list[Result], level: float) -> Outcome:
    rho, p = (np.array([one[key] for one in results]) for key in ("spearman", "p_value"))
    evidence = f"Spearman {rho.min():.3f} to {rho.max():.3f}, p at most {p.max():.2g}"
    return by_margins([level - p, rho], evidence)


def _below_people(results: list[Result]) -> Outcome:
    best = pd.Series([one["spearman"] for one in results]).max()
    return by_margins(_HUMAN_LIMIT - best, f"Spearman {best:.3f}")


def _beats(first: Result, second: Result) -> Outcome:
    tests = compare_models([first, second])
    if first is second or tests.empty:
        return Outcome(UNTESTED, "the corpus has too few words")
    evidence = f"Spearman on all {first.items} pairs {first.score:.3f} against {second.score:.3f}"
    difference, low, high = tests.loc[0, ["difference", "low", "high"]]
    return by_interval(difference, low, high, evidence, confirmed=bool(tests["significant"][0]))


def _diagrams(windows: Windows) -> "Figure":
    figure = side_by_side(2, height=3.4)
    titles = {False: "Diagram 1: without lemmas", True: "Diagram 2: with lemmas"}
    for axes, lemmas in zip(figure.axes, titles, strict=True):
        for (weighting, label), marker in zip(_WEIGHTINGS.items(), "os", strict=True):
            runs = _by_contexts(windows, weighting, lemmas=lemmas)
            draw_scores(axes, runs, "spearman", label=label, marker=marker)
        axes.axhline(_HUMAN_LIMIT, color="#555", linestyle=":", label="Human upper limit")
        axes.set(title=titles[lemmas], xlabel="Context words", xticks=list(runs))
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.plot([_MOST_CONTEXTS], [_BEST], "kx", label="Paper")
    figure.axes[0].set_ylabel("Spearman, with 95% interval")
    add_legend(figure)
    return figure


def wordnet_measures(results: dict[str, list[Result]]) -> Section:
    rows = [
        {
            "Measure": _MEASURES[measure],
            "Panel": result.standard,
            "Paper": _RESNIK if (measure, place) == ("resnik", 1) else np.nan,
            **_figures(result, "Pearson", "pearson_ci"),
            "Spearman": result["spearman"],
        }
        for measure, found in results.items()
        for place, result in enumerate(found)
    ]
    path, resnik = results["path"][1], results["resnik"][1]
    low, high = resnik["pearson_ci"]
    evidence = f"Pearson {resnik['pearson']:.3f} ({low:.3f} to {high:.3f}) with Miller and Charles"
    findings = [
        Finding(
            "Resnik's measure correlates strongly with people",
            "r = 0.79, quoted from Resnik",
            {"Here": by_margins([high - _RESNIK, low], evidence)},
        ),
        Finding(
            "Information content does better than counting steps",
            "suggested, not measured",
            {"Here": _beats(resnik, path)},
        ),
    ]
    text = "Nouns only, for the best pair of senses, against the three English panels."
    return Section("wordnet", "WordNet's measures", text, pd.DataFrame(rows), findings)


def _figures(result: Result, coefficient: str, interval: str) -> dict[str, Any]:
    low, high = result[interval]
    value = result[coefficient.lower()]
    return {coefficient: value, "95% from": low, "95% to": high, "Pairs": result.covered}
