"""Ratings of words or pairs become a standard, with an account of the panel's agreement."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.codes import Codes, first_rows, item_codes, joint_codes, occurrence
from wordjury.errors import InputError
from wordjury.fields import USES
from wordjury.items import PAIR, Shape
from wordjury.stats.alpha import krippendorff_alpha
from wordjury.stats.correlations import correlation, correlations, mean_of
from wordjury.tables.read.grid import line_list
from wordjury.tasks import judgments
from wordjury.tasks.base import Task
from wordjury.tasks.ratings.raters import mean_of_others, pairwise_spearman, split_half
from wordjury.tasks.ratings.task import TASK
from wordjury.tasks.ratings.variance import Variances, estimate_variances, rater_leniency

WANTED_RELIABILITIES = (0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True)
class RatingResult:
    table: pd.DataFrame  # The standard: one row an item.
    raters: pd.DataFrame
    variances: Variances
    statistics: dict[str, Any]
    notes: tuple[str, ...]
    design: "Design"

    @property
    def reliability(self) -> pd.DataFrame:
        """ICC(2,k) for each size of panel, up to twice this one."""
        sizes = np.arange(1, max(10, 2 * round(self.variances.ratings_per_item)) + 1)
        found = [self.variances.reliability(size) for size in sizes.tolist()]
        return pd.DataFrame({"raters": sizes, "reliability": found}).round(4)


@dataclass(frozen=True)
class Design:
    """Who rated what: the usable rows, and for each its item, rater and rating."""

    rows: pd.DataFrame
    items: Codes
    raters: Codes
    ratings: NDArray
    notes: tuple[str, ...]
    retests: pd.DataFrame  # The `rater`, `first` and `last`, where somebody rated an item again.
    skipped: int  # Answers without a rating.
    unrated: int  # Items that have only such answers.


def average_ratings(
    frame: pd.DataFrame,
    task: Task = TASK,
    *,
    language: str | None = None,
    scale: tuple[float, float] | None = None,
    reliability: float | None = None,
    level: Literal["interval", "ordinal"] = "interval",
    average: str = "mean",
) -> RatingResult:
    """Scores from `participant`, the task's words and `rating`, one rating a row.

    Ratings outside `scale` are refused by line. `reliability` adds to the reliabilities for which
    the number of raters needed is given. `level` is that of alpha.
    """
    if reliability is not None and not 0 < reliability < 1:
        raise InputError("the wanted reliability must be above 0 and below 1")
    design = _design(frame, task.shape, language)
    if scale:
        check_scale(pd.Series(design.ratings, design.rows.index), scale)
    notes = design.notes + (() if scale else _strays(design))
    items, people, ratings = design.items, design.raters, design.ratings
    variances = estimate_variances(items, people, ratings)
    leniency = rater_leniency(items, people, ratings, variances)
    table, raters = _scores(design, task, leniency, average), _raters(design, leniency)
    retests = design.retests
    wanted = sorted({*WANTED_RELIABILITIES, reliability or WANTED_RELIABILITIES[0]})
    statistics = {
        "pairs": len(table),
        "raters": len(raters),
        "ratings": len(ratings),
        "skipped": design.skipped,
        "unrated": design.unrated,
        "ratings_per_pair": variances.ratings_per_item,
        "complete": len(ratings) == len(table) * len(raters),
        "pairwise_spearman": pairwise_spearman(items, people, ratings),
        "leave_one_out_spearman": mean_of(raters["leave_one_out_spearman"]),
        "leave_one_out_pearson": mean_of(raters["leave_one_out_pearson"]),
        "with_mean_pearson": mean_of(raters["with_mean_pearson"]),
        "with_mean_sd": float(raters["with_mean_pearson"].std()),
        "order_spearman": mean_of(raters["order_spearman"]),
        "retests": len(retests),
        "retest_pearson": correlation(retests["first"].to_numpy(), retests["last"].to_numpy()),
        "alpha": krippendorff_alpha(items, ratings, level),
        "ordinal": level == "ordinal",
        "median": average == "median",
        "in_context": any(name in table and table[name].any() for name in task.shape.contexts),
        "icc2_1": variances.reliability(1),
        "icc2_k": variances.reliability(variances.ratings_per_item),
        "split_half": split_half(items, people, ratings),
        "ceiling": _ceiling(variances),
        "raters_needed": {f"{level:g}": variances.raters_needed(level) for level in wanted},
        "simulated": judgments.is_simulated(design.rows),
    }
    notes += tuple(judgments.case_notes(table, task.shape))
    return RatingResult(table, raters, variances, statistics, notes, design)


def human_lines(
    frame: pd.DataFrame, language: str | None = None, shape: Shape = PAIR
) -> tuple[float | None, float | None]:
    """The average single rater (leave-one-out Spearman) and the ceiling, where they are defined."""
    design = _design(frame, shape, language)
    items, raters, ratings = design.items, design.raters, design.ratings
    average = mean_of(correlations(raters, ratings, mean_of_others(items, ratings), ranks=True))
    ceiling = _ceiling(estimate_variances(items, raters, ratings))
    return None if math.isnan(average) else average, None if math.isnan(ceiling) else ceiling


def _ceiling(variances: Variances) -> float:
    reliability = variances.reliability(variances.ratings_per_item)
    return math.sqrt(min(reliability, 1)) if variances.item > 0 and reliability > 0 else math.nan


def _design(frame: pd.DataFrame, shape: Shape, language: str | None) -> Design:
    counted = judgments.counted(frame)
    rows = counted[~np.isnan(judgments.numbers(counted, "rating"))]
    if rows.empty:
        raise InputError("there are no ratings that count")
    raters, items = pd.factorize(rows["participant"])[0], _items(rows, shape, language)
    ratings, trials = judgments.numbers(rows, "rating"), pd.Series(joint_codes(items, raters))
    replaced = trials.duplicated(keep="last").to_numpy()
    retests = _retests(raters, trials, ratings, judgments.numbers(rows, "retest"))
    skipped, unrated, notes = len(counted) - len(rows), 0, []
    if skipped:
        unrated = int(item_codes(counted, shape).max() - item_codes(rows, shape).max())
        notes.append(f"answers without a rating, which count as missing: {skipped:,}")
    if unrated:
        notes.append(f"items that nobody could rate, which are left out: {unrated:,}")
    if replaced.any():
        where, noun = line_list(rows.index[replaced]), "pair" if shape is PAIR else "word"
        notes.append(
            f"{where}: the same person rated the {noun} again later; the last rating counts"
        )
    kept = ~replaced
    rows, items, raters, ratings = rows[kept], items[kept], raters[kept], ratings[kept]
    return Design(rows, items, raters, ratings, tuple(notes), retests, skipped, unrated)


def _retests(raters: Codes, trials: pd.Series, ratings: NDArray, again: NDArray) -> pd.DataFrame:
    """From further rows of one rater and item, and from the column of a study's repeats."""
    rows = pd.DataFrame({"rater": raters, "first": ratings, "last": ratings})
    repeated = trials.duplicated(keep=False)
    of_rows = rows[repeated].groupby(trials[repeated])
    of_column = rows.assign(last=again)[~np.isnan(again)]
    return pd.concat([of_rows.agg({"rater": "first", "first": "first", "last": "last"}), of_column])


def _items(rows: pd.DataFrame, shape: Shape, language: str | None) -> Codes:
    """A pair that a wide table lists twice stays two items, as WordSim-353's money-cash does."""
    pairs = judgments.judged_items(rows, shape, language)
    line = pd.factorize(rows.index)[0]
    if not rows.index.is_unique and joint_codes(line, pairs).max() == line.max():
        return line
    if "listing" in rows:
        return joint_codes(pairs, pd.factorize(rows["listing"], use_na_sentinel=False)[0])
    return pairs


def with_listings(ratings: pd.DataFrame, standard: pd.DataFrame, shape: Shape) -> pd.DataFrame:
    """The ratings behind a standard, with a `listing` that keeps its repeated items apart."""
    if "listing" in ratings or not occurrence(item_codes(standard, shape)).any():
        return ratings
    trials = joint_codes(item_codes(ratings, shape), pd.factorize(ratings["participant"])[0])
    return ratings.assign(listing=occurrence(trials) + 1)


def check_scale(ratings: pd.Series, scale: tuple[float, float]) -> None:
    """Refuse ratings outside the scale, by the lines in their index."""
    low, high = scale
    if low >= high:
        raise InputError(f"the scale must run from low to high, not from {low:g} to {high:g}")
    outside = ratings[~ratings.between(low, high)]
    if len(outside):
        cause = f"the rating {outside.iloc[0]:g} is outside {low:g} to {high:g}"
        others = f" (see {line_list(outside.index)})" if len(outside) > 1 else ""
        raise InputError(cause + others, line=outside.index[0])


def _strays(design: Design) -> tuple[str, ...]:
    """With no stated scale, point out slips such as 35 for 3.5 and codes such as -99."""
    ratings, index = design.ratings, design.rows.index
    low, high = np.quantile(ratings, [0.05, 0.95], method="nearest")
    far = (high > low) & (abs(ratings - (low + high) / 2) > 1.5 * (high - low))
    if not far.any():
        return ()
    return (
        f"{line_list(index[far])}: a rating of {ratings[far][0]:g} lies far outside the "
        f"others, most of which are from {low:g} to {high:g}; check it",
    )


def _scores(design: Design, task: Task, leniency: NDArray, average: str) -> pd.DataFrame:
    from scipy.special import stdtrit  # Slow to import, and `human_lines` does without it.

    items, raters, ratings = design.items, design.raters, design.ratings
    of = pd.Series(ratings).groupby(items).agg(["mean", "median", "std", "min", "max", "count"])
    margin = stdtrit(of["count"] - 1, 0.975) * of["std"] / np.sqrt(of["count"])
    first = design.rows.iloc[first_rows(items)]
    table = pd.DataFrame(
        {
            **{name: first[name].tolist() for name in task.shape.words},
            "score": of[average],
            "mean": of["mean"],
            "sd": of["std"],
            "range": of["max"] - of["min"],
            "min": of["min"],
            "max": of["max"],
            "count": of["count"],
            "ci_low": of["mean"] - margin,
            "ci_high": of["mean"] + margin,
            "adjusted": np.bincount(items, ratings - leniency[raters]) / of["count"],
        }
    ).round(6)
    if average == "mean":
        del table["mean"]
    else:  # These are about the mean, and would be taken for the score's.
        table = table.drop(columns=["ci_low", "ci_high", "adjusted"])
    # A pair's sides may change places from row to row, so these follow the first row's words.
    sided = [*task.shape.contexts, *(one.name for one in USES)]
    table = table.assign(**{name: first[name].tolist() for name in sided if name in first})
    return table.join(judgments.item_columns(design.rows, task, items, table.columns))


def _raters(design: Design, leniency: NDArray) -> pd.DataFrame:
    items, raters, ratings = design.items, design.raters, design.ratings
    means = (np.bincount(items, ratings) / np.bincount(items))[items]
    others = mean_of_others(items, ratings)
    # A pair that nobody else rated would only correlate the rater with themselves.
    means[np.isnan(others)] = np.nan
    # Rank 1 is the most similar card, and ranks compare only within one deck.
    decks = pd.factorize(design.rows.get("deck", np.zeros(len(items))), use_na_sentinel=False)[0]
    sorts = joint_codes(raters, decks)
    order = correlations(sorts, -judgments.numbers(design.rows, "rank"), ratings, ranks=True)
    table = pd.DataFrame(
        {
            "participant": design.rows["participant"].iloc[first_rows(raters)].tolist(),
            "ratings": np.bincount(raters),
            "leniency": leniency,
            "with_mean_pearson": correlations(raters, ratings, means),
            "leave_one_out_pearson": correlations(raters, ratings, others),
            "leave_one_out_spearman": correlations(raters, ratings, others, ranks=True),
            "order_spearman": pd.Series(order).groupby(raters[first_rows(sorts)]).mean(),
        }
    )
    return table.join(_consistency(design.retests)) if len(design.retests) else table


def _consistency(retests: pd.DataFrame) -> pd.DataFrame:
    """Of each rater who rated something twice."""
    codes, raters = pd.factorize(retests["rater"])
    first, last = retests["first"].to_numpy(), retests["last"].to_numpy()
    figures = {
        "retests": np.bincount(codes),
        "retest_difference": np.bincount(codes, abs(first - last)) / np.bincount(codes),
        "retest_pearson": correlations(codes, first, last),
    }
    return pd.DataFrame(figures, index=raters)
