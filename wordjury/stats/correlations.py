"""Correlations within groups, in one pass."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.codes import Codes


def correlations(
    groups: Codes, x: NDArray, y: NDArray, *, ranks: bool = False, exact: bool = False
) -> NDArray:
    """Pearson's r, or with `ranks` Spearman's, within each group. NaN where it is not defined.

    Values are rounded, so that equal means tie whatever order they were summed in. A model's
    scores may be on any scale, such as tiny probabilities, and are taken `exact`.
    """
    size = groups.max(initial=-1) + 1
    both = ~(np.isnan(x) | np.isnan(y))
    groups, sides = groups[both].astype(np.int64), [x[both].astype(float), y[both].astype(float)]
    if not exact:
        sides = [side.round(10) for side in sides]
    if ranks:
        sides = [_ranks(groups, side) for side in sides]
    x, y = (_centred(groups, side, size) for side in sides)
    xy, xx, yy = (np.bincount(groups, product, size) for product in (x * y, x * x, y * y))
    defined = (xx * yy > 0) & (np.bincount(groups, minlength=size) > 2)
    return np.divide(xy, np.sqrt(xx * yy), out=np.full(size, np.nan), where=defined).clip(-1, 1)


def correlation(x: NDArray, y: NDArray, *, ranks: bool = False, exact: bool = False) -> float:
    found = correlations(np.zeros(len(x), dtype=np.intp), x, y, ranks=ranks, exact=exact)
    return float(found[0]) if len(found) else np.nan


def _ranks(groups: Codes, values: NDArray) -> NDArray:
    """Mid-ranks that run on from one group to the next, which centring takes off again."""
    distinct, places = np.unique(values, return_inverse=True)
    if groups.any():
        places = np.unique(groups * len(distinct) + places, return_inverse=True)[1]
    counts = np.bincount(places)
    return (counts.cumsum() - counts / 2)[places]


def _centred(groups: Codes, values: NDArray, size: int) -> NDArray:
    """Less their group's mean. One member is taken off first, so that equal values give just 0."""
    member = np.zeros(size)
    member[groups] = values
    values = values - member[groups]
    return values - np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def mean_of(values: NDArray | pd.Series | list[float]) -> float:
    """The mean of those that are defined."""
    return float(pd.Series(values, dtype=float).mean())
