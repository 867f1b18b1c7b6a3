import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.library.tasks.making import ratings
from wordjury import gold_ratings
from wordjury.errors import InputError
from wordjury.stats.alpha import binary_alpha, krippendorff_alpha
from wordjury.tasks.ratings.means import average_ratings, human_lines

PUBLISHED = {
    "similarity/wordsim353-set1.csv": {
        "raters": 13,
        "pairs": 153,
        "pairwise_spearman": 0.6774,
        "leave_one_out_spearman": 0.7965,
        "leave_one_out_pearson": 0.8378,
        "with_mean_pearson": 0.8622,
        "alpha": 0.6664,
        "icc2_1": 0.6692,
        "icc2_k": 0.9634,
    },
    "similarity/wordsim353-set2.csv": {
        "raters": 16,
        "pairs": 200,
        "pairwise_spearman": 0.5594,
        "leave_one_out_spearman": 0.7258,
        "alpha": 0.4729,
    },
    "similarity/jwsd-score_verb.csv": {
        "raters": 10,
        "pairwise_spearman": 0.492,
        "leave_one_out_spearman": 0.6555,
        "alpha": 0.492,
    },
    "textbook/shrout_fleiss_6x4.csv": {"icc2_1": 0.29, "icc2_k": 0.62},
}


@pytest.mark.parametrize("file", PUBLISHED)
def test_published_figures(shared, file):
    found = gold_ratings(shared / file).statistics
    for name, value in PUBLISHED[file].items():
        assert round(found[name], len(str(value).partition(".")[2])) == value, name


@pytest.mark.parametrize(
    ("level", "alpha"),
    [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)],
)
def test_krippendorffs_own_example(shared, level, alpha):
    cells = pd.read_csv(shared / "textbook/krippendorff_4x12.csv").melt("unit").dropna()
    assert round(krippendorff_alpha(cells["unit"], cells["value"], level), 3) == alpha


def random_table(seed, missing=0.0):
    random = np.random.default_rng(seed)
    items, raters = random.integers(8, 25), random.integers(3, 8)
    table = (random.integers(1, 5, (items, 1)) + random.integers(0, 3, (items, raters))) * 1.0
    return np.where(random.random(table.shape) < missing, np.nan, table)


@given(st.integers(0, 10**6), st.sampled_from(["nominal", "ordinal", "interval", "ratio"]))
def test_alpha_agrees_with_the_krippendorff_package_with_missing_cells(seed, level):
    table = random_table(seed, missing=0.3)
    long = ratings(table)
    expected = krippendorff.alpha(table.T, level_of_measurement=level)
    assert krippendorff_alpha(long["word1"], long["rating"], level) == pytest.approx(expected)


@pytest.mark.parametrize("scale", [(-3, -2, 0, 1, 4), (0.5, 1.5, 2, 2.5, 3), (0, 1, 2, 3, 1e30)])
def test_ordinal_alpha_takes_only_the_order_of_the_values(scale):
    steps = np.random.default_rng(0).integers(3, size=(4, 30)) + np.arange(30) % 3
    found = krippendorff_alpha(np.tile(np.arange(30), 4), np.take(scale, steps.ravel()), "ordinal")
    assert found == pytest.approx(krippendorff.alpha(steps, level_of_measurement="ordinal"))


@given(st.integers(0, 10**6))
def test_alpha_from_counts_agrees_with_the_krippendorff_package(seed):
    table = random_table(seed, missing=0.3) % 2
    found = binary_alpha(np.nansum(table, axis=1), (~np.isnan(table)).sum(axis=1))
    assert found == pytest.approx(krippendorff.alpha(table.T, level_of_measurement="nominal"))


@pytest.mark.parametrize("seed", range(5))
def test_icc_agrees_with_pingouin(seed):
    import pingouin

    long = ratings(random_table(seed))
    theirs = pingouin.intraclass_corr(long, "word1", "participant", "rating")["ICC"]
    found = average_ratings(long).statistics
    assert [found["icc2_1"], found["icc2_k"]] == pytest.approx([theirs[1], theirs[4]], abs=1e-6)


def test_a_pair_has_its_mean_spread_and_interval():
    first = average_ratings(ratings([[1, 2, 4], [0, 0, 1]])).table.iloc[0]
    low, high = stats.t.interval(0.95, 2, 7 / 3, stats.sem([1, 2, 4]))
    found = first[["score", "sd", "range", "count", "ci_low", "ci_high"]].tolist()
    assert found == pytest.approx([7 / 3, np.std([1, 2, 4], ddof=1), 3, 3, low, high], abs=1e-6)


@pytest.fixture(scope="module")
def decks():
    """20 decks of 30 cards and 5 anchors, 8 raters each. Variances: 1, 0.3 and 0.5."""
    random = np.random.default_rng(3)
    truth, leniency = random.normal(0, 1, 605), random.normal(0, 0.3**0.5, 160)
    table = truth[:, None] + leniency + random.normal(0, 0.5**0.5, (605, 160))
    dealt = np.arange(605)[:, None] // 30 == np.arange(160) // 8
    dealt[600:] = True
    return truth, average_ratings(ratings(np.where(dealt, table, np.nan)))


def test_variances_are_recovered_from_different_decks(decks):
    variances = decks[1].variances
    found = [variances.item, variances.rater, variances.residual]
    assert found == pytest.approx([1, 0.3, 0.5], rel=0.17)
    assert variances.ratings_per_item == pytest.approx(stats.hmean([8] * 600 + [160] * 5))


def test_reliability_on_decks_is_how_well_the_means_follow_the_truth(decks):
    truth, result = decks
    actual = np.corrcoef(truth, result.table["score"])[0, 1] ** 2
    assert result.statistics["icc2_k"] == pytest.approx(actual, abs=0.02)
    assert result.statistics["split_half"] == pytest.approx(actual, abs=0.04)
    assert result.statistics["pairwise_spearman"] == pytest.approx(1 / 1.5, abs=0.06)
    assert result.statistics["raters_needed"]["0.9"] in (7, 8, 9)  # 0.8 * 0.9 / 0.1, rounded up


def test_adjusting_for_raters_brings_decks_nearer_the_truth(decks):
    truth, result = decks
    assert np.std(result.table["adjusted"] - truth) < 0.95 * np.std(result.table["score"] - truth)


def test_two_raters_are_correlated_only_on_ten_common_pairs():
    table = np.arange(10.0)[:, None] * [1, 1]
    assert average_ratings(ratings(table)).statistics["pairwise_spearman"] == pytest.approx(1)
    assert np.isnan(average_ratings(ratings(table[1:])).statistics["pairwise_spearman"])


def test_order_is_compared_with_ratings_person_by_person():
    long = ratings([[4, 4], [2, 2], [0, 0]]).assign(rank=[1, 3, 2, 2, 3, 1])
    assert average_ratings(long).raters["order_spearman"].tolist() == pytest.approx([1, -1])


def test_a_cards_words_are_unordered_and_uncounted_rows_are_left_out():
    long = pd.DataFrame(
        {
            "participant": ["a", "b", "c"],
            "word1": ["car", "Auto", "car"],
            "word2": ["auto", "car", "auto"],
            "rating": [4, 3, 0],
            "counted": [True, True, False],
            "english1": "kept",
        }
    )
    [row] = average_ratings(long).table[["word1", "score", "count", "english1"]].to_numpy()
    assert row.tolist() == ["car", 3.5, 2, "kept"]


def test_a_rating_outside_the_scale_is_reported_by_line():
    long = ratings(np.tile([1.0, 2, 3, 4], (10, 1)))
    long.loc[7, "rating"] = 35
    with pytest.raises(InputError, match="line 7: the rating 35 is outside 0 to 4"):
        average_ratings(long, scale=(0, 4))
    assert "line 7: a rating of 35" in average_ratings(long).notes[0]


@pytest.mark.parametrize("table", [[[2]], [[1], [2], [3]], [[2, 2], [2, 2]], [[1, 2, 3]]])
def test_too_little_to_measure_agreement_still_gives_the_means(table):
    assert average_ratings(ratings(table)).table["score"].tolist() == np.mean(table, 1).tolist()
    assert human_lines(ratings(table)) == (None, None)


def test_an_earlier_panels_human_lines_do_not_travel():
    frame = ratings([[0, 0], [1, 2]]).assign(ceiling="0.9", english1="cat")
    table = average_ratings(frame).table
    assert "english1" in table and "ceiling" not in table
