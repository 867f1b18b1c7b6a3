"""Counting scores, and how far people agree on them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wordjury.codes import Codes, joint_codes
from wordjury.stats.correlations import correlation, correlations, mean_of
from wordjury.stats.intervals import Z95
from wordjury.tasks.bestworst.choices import Choices
from wordjury.tasks.bestworst.tuples import SIZE

SPLITS = 100
_LONGEST_COMPARED = 30  # Answers to one tuple. With more, sorting is quicker than comparing all.


def counts(choices: Choices, size: int) -> pd.DataFrame:
    best = np.bincount(choices.items_at(choices.best), minlength=size)
    worst = np.bincount(choices.items_at(choices.worst), minlength=size)
    shown = np.bincount(choices.shown.ravel(), minlength=size)
    times = {"times_best": best, "times_worst": worst, "times_shown": shown}
    return pd.DataFrame({"counting": (best - worst) / shown, **times})


def counting_interval(table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Agresti and Min's, for the difference of two shares of the same trials."""
    shown = table["times_shown"] + 2
    best, worst = (table["times_best"] + 0.5) / shown, (table["times_worst"] + 0.5) / shown
    centre = best - worst
    reach = Z95 * np.sqrt((best + worst - centre**2) / shown)
    return (centre - reach).clip(lower=-1), (centre + reach).clip(upper=1)


def split_halves(choices: Choices, size: int) -> tuple[float, float]:
    """Mean Pearson's and Spearman's correlation of the counting scores of two random halves.

    Each tuple's answers are shared evenly between the halves.
    """
    order = np.argsort(choices.tuples, kind="stable")
    tuples, items = choices.tuples[order], choices.shown[order].ravel()
    places = (items, np.repeat(np.arange(len(order)), SIZE))
    points = sparse.csr_array((choices.points[order].ravel(), places), (size, len(order)))
    shown = sparse.csr_array((np.ones(len(items)), places), (size, len(order)))
    points.eliminate_zeros()
    all_points, all_shown, pearson, spearman = points.sum(axis=1), shown.sum(axis=1), [], []
    for half in _halves(tuples):
        own_points, own_shown = points @ half, shown @ half
        both = (own_shown > 0) & (own_shown < all_shown)
        first = (all_points - own_points)[both] / (all_shown - own_shown)[both]
        second = own_points[both] / own_shown[both]
        pearson.append(correlation(first, second))
        spearman.append(correlation(first, second, ranks=True))
    return mean_of(pearson), mean_of(spearman)


def _halves(tuples: Codes) -> Iterator[NDArray]:
    """For answers in the order of their tuples: 1 for those in one half, and 0 for the rest."""
    random, sizes = np.random.default_rng(0), np.bincount(tuples)
    starts = sizes.cumsum() - sizes
    for _ in range(SPLITS):
        # Each tuple's answers are shuffled and dealt out in turn, starting with either half.
        odd = _ranks_oddly(tuples + random.random(len(tuples)), sizes.max())
        turned = (random.integers(2, size=len(sizes)) + starts) % 2 == 1
        yield (odd ^ turned[tuples]).astype(float)


def _ranks_oddly(keys: NDArray, run: int) -> NDArray[np.bool_]:
    """Whether each key's place is odd once sorted. They are out of order only within a `run`."""
    odd = np.zeros(len(keys), bool)
    if run > _LONGEST_COMPARED:
        odd[np.argsort(keys, kind="stable")[1::2]] = True
        return odd
    odd[1::2] = True
    for gap in range(1, run):
        # Sorting would move each of two keys that are in the wrong order by one place.
        swapped = keys[:-gap] > keys[gap:]
        odd[:-gap] ^= swapped
        odd[gap:] ^= swapped
    return odd


def spearman_brown(reliability: float, times: float | NDArray) -> float | NDArray:
    """The reliability of so many times the answers."""
    return times * reliability / (1 + (times - 1) * reliability)


def with_the_others(
    choices: Choices, people: Codes, trusted: NDArray, fewest: int = 1
) -> tuple[NDArray, NDArray]:
    """Each person's r with the others' counting scores within tuples, and on how many answers.

    An answer is used if each of its items was shown in at least `fewest` others' trusted ones.
    """
    items, points = choices.shown.ravel(), choices.points.ravel()
    who, weights = np.repeat(people, SIZE), np.repeat(trusted, SIZE).astype(float)
    own = joint_codes(items, who)

    def of_others(values: NDArray) -> NDArray:
        return np.bincount(items, values)[items] - np.bincount(own, values)[own]

    shown = of_others(weights)
    scores = np.where(shown >= fewest, of_others(weights * points) / np.maximum(shown, 1), np.nan)
    scores = scores.reshape(-1, SIZE)
    scores = scores - scores.mean(axis=1, keepdims=True)
    return correlations(who, points, scores.ravel()), np.bincount(people, ~np.isnan(scores[:, 0]))
