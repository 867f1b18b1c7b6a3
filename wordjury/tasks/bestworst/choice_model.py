"""The sequential best-worst model, with a normal prior.

An item is chosen as the best of four in proportion to exp(utility), and as the worst of the other
three in proportion to exp(-utility). The prior keeps an item that always wins at a finite value.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from scipy.sparse.linalg import cg

from wordjury.codes import Codes, first_rows
from wordjury.tasks.bestworst.choices import Choices, marks
from wordjury.tasks.bestworst.tuples import SIZE

PRIOR_SD = 2
MOST_INVERTED = 2000  # Items. With more, the variances are estimated from random draws.
_DRAWS = 60


@dataclass(frozen=True)
class Picks:
    """Choices of one item from a set, one set a row. `sign` is -1 where the least was asked for."""

    sets: Codes
    picked: NDArray  # How often each of the set's items was.
    sign: int

    @classmethod
    def of(cls, sets: Codes, chosen: Codes, sign: int) -> "Picks":
        """`chosen` is the item that was picked from each set."""
        sets = np.sort(sets, axis=1)
        rows = _in_sorted_order(sets)
        distinct, width = sets[first_rows(rows)], sets.shape[1]
        cells = rows * width + (sets == chosen[:, None]).argmax(axis=1)
        picked = np.bincount(cells, minlength=distinct.size).reshape(-1, width)
        # Stored by column, sums over a set's few items take a third of the time.
        return cls(np.asfortranarray(distinct), np.asfortranarray(picked, dtype=float), sign)

    def log_chances(self, utilities: NDArray) -> NDArray:
        return special.log_softmax(self.sign * utilities[self.sets], axis=1)


def _in_sorted_order(sets: Codes) -> Codes:
    """A number for each distinct row. `np.unique` along an axis takes several times as long."""
    codes = np.zeros(len(sets), np.int64)
    for column in sets.T:
        codes = np.unique(codes * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
    return codes


def sequential_picks(choices: Choices) -> list[Picks]:
    """Of the answers that name two different items."""
    choices = choices.where(choices.is_whole)
    rest = choices.shown[~marks(choices.best)].reshape(-1, SIZE - 1)
    return [
        Picks.of(choices.shown, choices.items_at(choices.best), 1),
        Picks.of(rest, choices.items_at(choices.worst), -1),
    ]


def fit_utilities(picks: list[Picks], size: int) -> NDArray:
    """The most probable utilities. The prior makes their mean 0."""

    def loss(utilities: NDArray) -> tuple[float, NDArray]:
        value, slope = (utilities**2).sum() / (2 * PRIOR_SD**2), utilities / PRIOR_SD**2
        for some in picks:
            logs = some.log_chances(utilities)
            value -= (some.picked * logs).sum()
            excess = np.exp(logs) * some.picked.sum(axis=1, keepdims=True) - some.picked
            slope += some.sign * np.bincount(some.sets.ravel("F"), excess.ravel("F"), size)
        return value, slope

    options = {"ftol": 1e-14, "gtol": 1e-7}
    return optimize.minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", options=options).x


def standard_errors(picks: list[Picks], utilities: NDArray) -> NDArray:
    """Of each utility less the mean of all, from the curvature at the fit."""
    size = len(utilities)
    roots = [_root(some, utilities) for some in picks]
    root = sparse.vstack([*roots, sparse.eye_array(size) / PRIOR_SD], format="csr")
    precision = (root.T @ root).tocsr()
    if size > MOST_INVERTED:
        return np.sqrt(_drawn_variances(root, precision))
    # Choices say nothing about the mean, so its variance is the prior's.
    return np.sqrt(np.linalg.inv(precision.toarray()).diagonal() - PRIOR_SD**2 / size)


def _root(picks: Picks, utilities: NDArray) -> sparse.csr_array:
    """A matrix R for which RᵀR is the information in these picks."""
    chances, width = np.exp(picks.log_chances(utilities)), picks.sets.shape[1]
    weights = np.sqrt(chances * picks.picked.sum(axis=1, keepdims=True))
    values = weights[:, :, None] * (np.eye(width) - chances[:, None, :])
    columns = np.repeat(picks.sets, width, axis=0).ravel()
    starts = np.arange(picks.sets.size + 1) * width
    return sparse.csr_array((values.ravel(), columns, starts), (picks.sets.size, len(utilities)))


def _drawn_variances(root: sparse.csr_array, precision: sparse.csr_array) -> NDArray:
    """The variance given the other utilities is exact. Only what those add comes from draws."""
    random, own = np.random.default_rng(0), precision.diagonal()
    added = np.zeros(len(own))
    scaling = sparse.diags_array(1 / own)
    for _ in range(_DRAWS):
        noise = root.T @ random.standard_normal(root.shape[0])
        drawn = cg(precision, noise, rtol=1e-3, M=scaling)[0]
        drawn -= drawn.mean()
        added += (drawn - precision @ drawn / own) ** 2
    return 1 / own + added / _DRAWS
