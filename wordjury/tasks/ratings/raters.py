"""How well raters agree with one another, with the panel, and with their own order of the cards."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wordjury.codes import Codes
from wordjury.stats.correlations import mean_of

FEWEST_COMMON_PAIRS = 10
# Raters are correlated two by two within random blocks of this many, so that time stays linear.
BLOCK = 300
SPLITS = 100


def mean_of_others(items: Codes, ratings: NDArray) -> NDArray:
    """For each rating, the mean of the other ratings of its pair."""
    others = np.bincount(items)[items] - 1
    totals = np.bincount(items, ratings)[items] - ratings
    return np.divide(totals, others, out=np.full(len(ratings), np.nan), where=others > 0)


def pairwise_spearman(items: Codes, raters: Codes, ratings: NDArray) -> float:
    """The mean correlation of two raters, over those with enough pairs in common."""
    count = raters.max() + 1
    blocks = np.random.default_rng(0).permutation(count) % -(-count // BLOCK)
    long = pd.DataFrame({"item": items, "rater": raters, "rating": ratings})
    found = []
    for _, block in long.groupby(blocks[raters]):
        rows, columns = pd.factorize(block["item"])[0], pd.factorize(block["rater"])[0]
        levels = np.zeros((rows.max() + 1, columns.max() + 1), np.int32)
        levels[rows, columns] = block.groupby("rater")["rating"].rank("dense")
        if levels.all():
            found.append(_of_complete_table(levels))
        else:
            found += [_with_the_first(levels[:, first:]) for first in range(columns.max())]
    return mean_of(np.concatenate([[], *found]))


# In these, `levels` has a column a rater: 1 for their lowest rating, 2 for the next, 0 for none.


def _of_complete_table(levels: NDArray) -> NDArray:
    """Spearman's rho of every two raters."""
    matrix = pd.DataFrame(levels).corr("spearman", min_periods=FEWEST_COMMON_PAIRS).to_numpy()
    return matrix[np.triu_indices_from(matrix, 1)]


def _with_the_first(levels: NDArray) -> NDArray:
    """Spearman's rho between the first rater and each other, on the items that both rated."""
    levels = levels[levels[:, 0] > 0]
    own, others = levels[:, 0], levels[:, 1:]
    others = others[:, np.count_nonzero(others, axis=0) >= FEWEST_COMMON_PAIRS]
    if not others.size:
        return np.zeros(0)
    items, raters = np.nonzero(others)
    x, y = _centred_ranks(raters, own[items]), _centred_ranks(raters, others[items, raters])
    xy, xx, yy = (np.bincount(raters, product) for product in (x * y, x * x, y * y))
    varies = xx * yy > 0
    return xy[varies] / np.sqrt(xx * yy)[varies]


def _centred_ranks(groups: Codes, levels: NDArray) -> NDArray:
    """Each level's rank within its group, less their mean. Counting them needs no sort."""
    width = levels.max() + 1
    cells = groups * width + levels
    counts = np.bincount(cells, minlength=(groups.max() + 1) * width).reshape(-1, width)
    at_most = counts.cumsum(axis=1)
    return (at_most - (counts + at_most[:, -1:]) / 2).ravel()[cells]


def split_half(items: Codes, raters: Codes, ratings: NDArray) -> float:
    """Pearson's r between the means of two random halves of the panel, by Spearman-Brown."""
    random, found = np.random.default_rng(0), []
    totals = sparse.csr_array((ratings, (items, raters)))
    counts = sparse.csr_array((np.ones(len(items)), (items, raters)))
    for _ in range(SPLITS):
        halves = np.eye(2)[random.permutation(counts.shape[1]) % 2]
        sizes = counts @ halves
        both = sizes.all(axis=1)
        means = (totals @ halves)[both] / sizes[both]
        if len(means) > 2 and np.ptp(means, axis=0).min() > 1e-9:
            found.append(np.asarray(np.corrcoef(means.T))[0, 1])
    r = mean_of(found)
    return 2 * r / (1 + r) if r > -1 else float("nan")
