"""Krippendorff's alpha: one less the disagreement within units over that between any two values."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordjury.codes import Codes, joint_codes

Level = Literal["nominal", "ordinal", "interval", "ratio"]


def krippendorff_alpha(units: ArrayLike, values: ArrayLike, level: Level = "interval") -> float:
    """Alpha from one unit and one number for each judgment; missing cells are simply absent.

    NaN when no unit was judged twice or all the values are the same.
    """
    codes, numbers = _numbered(np.asarray(units)), np.asarray(values, dtype=float)
    sizes = np.bincount(codes)
    if (sizes < 2).any():
        pairable = sizes[codes] > 1
        codes, numbers = pd.factorize(codes[pairable])[0], numbers[pairable]
        sizes = np.bincount(codes)
    if not len(numbers) or np.ptp(numbers) == 0:
        return float("nan")
    if level == "ordinal":
        # The ordinal distance between two values is the distance between their mid-ranks.
        levels = _levels(numbers)
        counts = np.bincount(levels)
        numbers = (counts.cumsum() - counts / 2)[levels]
    if level in ("interval", "ordinal"):
        within, overall = _squares(codes, numbers, sizes)
    else:
        disagreement = _unequal if level == "nominal" else _ratios
        within, overall = (
            disagreement(codes, numbers),
            disagreement(np.zeros_like(codes), numbers)[0],
        )
    return float(1 - (within / (sizes - 1)).sum() / (overall / (len(numbers) - 1)))


def _numbered(units: NDArray) -> Codes:
    """Units that have small numbers already keep them."""
    if units.dtype.kind == "i" and len(units) and units.min() >= 0 and units.max() < len(units):
        return units
    return pd.factorize(units)[0]


def _levels(numbers: NDArray) -> Codes:
    """Codes in the order of the values. The whole steps of a short scale are such already."""
    lowest = numbers.min()
    if numbers.max() - lowest < len(numbers):
        steps = (numbers - lowest).astype(np.intp)
        if (steps + lowest == numbers).all():
            return steps
    return pd.factorize(numbers, sort=True, use_na_sentinel=False)[0]


def binary_alpha(yes: ArrayLike, votes: ArrayLike) -> float:
    """Nominal alpha for yes against not yes, which needs only each unit's two counts."""
    yes, votes = np.asarray(yes, dtype=float), np.asarray(votes, dtype=float)
    yes, votes = yes[votes > 1], votes[votes > 1]
    overall = yes.sum() * (votes - yes).sum()
    if not overall:
        return float("nan")
    return float(1 - (yes * (votes - yes) / (votes - 1)).sum() * (votes.sum() - 1) / overall)


# Each of these sums a distance over all ordered pairs of values, unit by unit.


def _squares(units: Codes, values: NDArray, sizes: NDArray) -> tuple[NDArray, float]:
    """Also over all the values together."""
    centred = values - values.mean()
    sums, squares = np.bincount(units, centred), np.bincount(units, centred**2)
    return 2 * (sizes * squares - sums**2).clip(0), 2 * len(values) * squares.sum()


def _unequal(units: Codes, values: NDArray) -> NDArray:
    cells = joint_codes(units, pd.factorize(values)[0])
    return np.bincount(units) ** 2.0 - np.bincount(units, np.bincount(cells)[cells])


def _ratios(units: Codes, values: NDArray) -> NDArray:
    total = np.zeros(units.max() + 1)
    for value in np.unique(values):
        sums = values + value
        ratios = np.divide(values - value, sums, out=np.zeros(len(values)), where=sums != 0)
        total += np.bincount(units, values == value) * np.bincount(units, ratios**2)
    return total
