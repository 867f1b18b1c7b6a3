"""Whether one model is better than another: on all items, and again on what both have."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wordjury.stats import LEVEL, bootstrap
from wordjury.stats.intervals import Z95
from wordjury.stats.outcomes import ROUNDING, Outcomes

# Where two models differ on no more items than this, every permutation is counted.
FEW_ITEMS = 20
_LARGEST_COUNTED = 10
_Z80 = 0.8416212335729143  # The normal quantile of a power of 80%.
_FEWEST_TO_TELL = 6  # With fewer, no permutation is rare enough.


class Rival(NamedTuple):
    name: Any
    score: float
    replicates: np.ndarray
    outcomes: Outcomes

    def leads_by_gaps(self, later: "Rival") -> bool:
        """Whether its lead comes only from what its model lacks."""
        return self.score != later.score and self.outcomes.leads_by_gaps(later.outcomes)


class PairedTest(NamedTuple):
    first: Any
    second: Any
    difference: float
    low: float
    high: float
    p_value: float
    shared_difference: float
    shared_p_value: float
    items_needed: float


def paired_tests(rivals: Sequence[Rival]) -> pd.DataFrame:
    """The table of `wordjury.compare_models`."""
    return table_of([paired_test(first, second) for first, second in combinations(rivals, 2)])


def table_of(tests: Sequence[PairedTest]) -> pd.DataFrame:
    p_holm, significant = verdicts(tests)
    table = pd.DataFrame(tests, columns=PairedTest._fields)
    return table.assign(p_holm=p_holm, significant=significant)


def verdicts(tests: Sequence[PairedTest]) -> tuple[np.ndarray, np.ndarray]:
    """Each test's corrected p, and whether it is significant both on all items and on shared."""
    p_holm = holm(np.array([test.p_value for test in tests], dtype=float))
    on_shared = [
        test.shared_p_value < LEVEL and test.difference * test.shared_difference > 0
        for test in tests
    ]
    return p_holm, (p_holm < LEVEL) & np.array(on_shared, dtype=bool)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's (1979) step-down adjustment, which holds the chance of any false finding."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def permutation_p(differences: np.ndarray) -> float:
    """How often swapping the two models on any of the items gives as large a sum, either way.

    It is exact for few items. Of many, the largest are still counted exactly, since a handful may
    carry the whole difference, and the sum of the rest is taken as normal.
    """
    differences = _nonzero(differences)
    total = abs(differences.sum())
    if total <= ROUNDING:
        return 1.0
    if len(differences) > FEW_ITEMS:
        sizes = np.sort(abs(differences))
        rest = float(np.linalg.norm(sizes[:-_LARGEST_COUNTED]))
        lacking = (total - _signed_sums(sizes[-_LARGEST_COUNTED:])) / rest
        return min(sum(map(_normal_p, lacking.tolist())) / len(lacking), 1.0)
    # Every sum is one from each half, and two short lists are quicker than all the sums.
    left, right = _signed_sums(differences[::2]), np.sort(_signed_sums(differences[1::2]))
    smaller = np.searchsorted(right, total - left - ROUNDING).sum()
    return float(2 * (1 - smaller / 2 ** len(differences)))


def items_needed(difference: float, replicates: np.ndarray, items: int) -> float:
    """How many such items would show a true difference of this size in four studies of five.

    The bootstrap gives the standard error on these `items`, which falls with the root of their
    number. NaN if there is no difference.
    """
    replicates = replicates[~np.isnan(replicates)]
    if abs(difference) <= ROUNDING or not len(replicates):
        return math.nan
    needed = items * ((Z95 + _Z80) * replicates.std() / difference) ** 2
    return max(math.ceil(needed), _FEWEST_TO_TELL)


def paired_test(first: Rival, second: Rival) -> PairedTest:
    difference = first.score - second.score
    replicates = first.replicates - second.replicates
    by_item = first.outcomes.parts - second.outcomes.parts
    p_value = permutation_p(by_item)
    if len(_nonzero(by_item)) > FEW_ITEMS:
        p_value = max(p_value, _bootstrap_p(difference, replicates))
    if first.outcomes.has_the_same(second.outcomes):
        shared, shared_p = difference, p_value
    else:
        shared, shared_p = _shared_test(first.outcomes.shared_differences(second.outcomes))
    low, high = bootstrap.interval(replicates)
    needed = items_needed(difference, replicates, len(by_item))
    return PairedTest(
        first.name, second.name, difference, low, high, p_value, shared, shared_p, needed
    )


def _shared_test(differences: np.ndarray) -> tuple[float, float]:
    if len(differences) == 0 or np.isnan(differences).any():
        return math.nan, math.nan
    return float(differences.sum()), permutation_p(differences)


def _bootstrap_p(difference: float, replicates: np.ndarray) -> float:
    replicates = replicates[~np.isnan(replicates)]
    crossings = min((replicates <= ROUNDING).sum(), (replicates >= -ROUNDING).sum())
    p_value = min(2 * (crossings + 1) / (len(replicates) + 1), 1.0)
    if crossings == 0 and len(replicates) and replicates.std() > 0:
        # Counting cannot go below one in a thousand, which Holm would lift past 0.05 on a long
        # leaderboard however plain the difference. Beyond the samples, use the normal tail.
        return min(p_value, _normal_p(abs(difference) / replicates.std()))
    return p_value


def _normal_p(z: float) -> float:
    return math.erfc(z / math.sqrt(2))


def _nonzero(differences: np.ndarray) -> np.ndarray:
    return differences[abs(differences) > ROUNDING]


def _signed_sums(values: np.ndarray) -> np.ndarray:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums + value, sums - value])
    return sums
