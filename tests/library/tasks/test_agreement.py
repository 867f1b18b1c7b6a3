"""The quick statistics of agreement equal the plain computations."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

from wordjury.stats.correlations import correlations
from wordjury.tasks.bestworst import counting
from wordjury.tasks.bestworst.choice_model import Picks
from wordjury.tasks.bestworst.choices import Choices
from wordjury.tasks.ratings import raters


def wide_ratings(missing, places):
    """Sixty items by fourteen raters, one of whom gives all the same rating."""
    draw = np.random.default_rng(0)
    wide = (draw.uniform(0, 6, (60, 1)) + draw.normal(0, 1, (60, 14))).round(places)
    wide[:, 3] = 2
    return pd.DataFrame(wide).mask(draw.random(wide.shape) < missing)


def long_form(wide):
    items, people = np.nonzero(wide.notna().to_numpy())
    return items, people, wide.to_numpy()[items, people]


@pytest.mark.parametrize("missing", [0, 0.02, 0.55])
@pytest.mark.parametrize("places", [0, 6])
def test_two_raters_are_ranked_on_the_items_that_both_rated(missing, places):
    wide = wide_ratings(missing, places)
    matrix = wide.corr("spearman", min_periods=raters.FEWEST_COMMON_PAIRS).to_numpy()
    expected = np.nanmean(matrix[np.triu_indices_from(matrix, 1)])
    assert raters.pairwise_spearman(*long_form(wide)) == pytest.approx(expected, abs=1e-12)


def test_split_halves_of_raters():
    wide, draw, found = wide_ratings(0.7, 0), np.random.default_rng(0), []
    for _ in range(raters.SPLITS):
        odd = draw.permutation(wide.shape[1]) % 2 == 1
        found.append(wide.loc[:, odd].mean(axis=1).corr(wide.loc[:, ~odd].mean(axis=1)))
    r = np.mean(found)
    assert raters.split_half(*long_form(wide)) == pytest.approx(2 * r / (1 + r), abs=1e-12)


def test_ranks_within_groups():
    draw = np.random.default_rng(0)
    groups, (x, y) = draw.integers(6, size=300), draw.integers(9, size=(2, 300)) / 3
    expected = [spearmanr(x[groups == one], y[groups == one])[0] for one in range(6)]
    assert correlations(groups, x, y, ranks=True) == pytest.approx(expected, abs=1e-12)


def some_choices():
    draw = np.random.default_rng(0)
    tuples = np.array([draw.choice(20, 4, replace=False) for _ in range(30)])
    shown = draw.permuted(tuples[draw.integers(30, size=120)], axis=1)
    felt = shown + draw.normal(0, 5, shown.shape)
    return Choices(shown, felt.argmax(axis=1), felt.argmin(axis=1))


def test_split_halves_of_best_worst_answers(monkeypatch):
    monkeypatch.setattr(counting, "SPLITS", 5)
    choices, found = some_choices(), []
    order = np.argsort(choices.tuples, kind="stable")
    for half in counting._halves(choices.tuples[order]):
        assert np.abs(np.bincount(choices.tuples[order], half - 0.5)).max() <= 0.5
        chosen = np.isin(np.arange(len(order)), order[half == 1])
        scores = [counting.counts(choices.where(one), 20)["counting"] for one in (chosen, ~chosen)]
        x, y = pd.concat(scores, axis=1).dropna().to_numpy().T
        found.append([pearsonr(x, y)[0], spearmanr(x, y)[0]])
    assert counting.split_halves(choices, 20) == pytest.approx(np.mean(found, axis=0), abs=1e-9)


@pytest.mark.parametrize("most", [1, 2, 7, 30, 31, 90])
def test_halves_deal_out_the_shuffled_answers_of_each_tuple(most, monkeypatch):
    monkeypatch.setattr(counting, "SPLITS", 5)
    sizes = [most, *np.random.default_rng(most).integers(1, most + 1, 20)]
    tuples, draw = np.repeat(np.arange(len(sizes)), sizes), np.random.default_rng(0)
    for half in counting._halves(tuples):
        lots, first = draw.random(len(tuples)), draw.integers(2, size=len(sizes))
        places = pd.Series(lots).groupby(tuples).rank().to_numpy() - 1
        assert half.tolist() == ((places + first[tuples]) % 2).tolist()


def test_picks_from_one_set_are_counted_together():
    choices = some_choices()
    best, sets = choices.items_at(choices.best), np.sort(choices.shown, axis=1)
    picks = Picks.of(choices.shown, best, 1)
    assert picks.sets.tolist() == np.unique(sets, axis=0).tolist()
    for four, picked in zip(picks.sets, picks.picked, strict=True):
        assert picked.tolist() == [(best[(sets == four).all(axis=1)] == one).sum() for one in four]
