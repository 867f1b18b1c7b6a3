"""Results by a standard's own columns, and how many items a difference needs."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from scipy import stats

from tests.vectors import examples
from wordjury import InputError, evaluate
from wordjury.figures import figure_bytes, new_figure
from wordjury.stats import bootstrap, spearman
from wordjury.stats.significance import items_needed, permutation_p

MODEL = examples.vectors(noise=1, words=36)


@pytest.fixture
def pairs():
    return examples.pairs().assign(pos=["noun", "verb"] * 40, length=range(80), similarity="own")


def test_each_group_has_the_figures_of_its_own_pairs(pairs):
    [result] = evaluate(MODEL, pairs)
    groups = result.tables["breakdown"].set_index("value")
    assert groups["column"].tolist() == ["pos", "pos"]
    for pos, rows in pairs.groupby("pos"):
        cosines = MODEL.score_pairs(rows["word1"], rows["word2"])
        expected = stats.spearmanr(rows["score"], cosines, nan_policy="omit").statistic
        assert groups.loc[pos, "spearman"] == pytest.approx(expected)
        assert groups.loc[pos, "spearman_all"] == pytest.approx(evaluate(MODEL, rows)[0].score)
        assert groups.loc[pos, "covered"] == np.isfinite(cosines).sum() < 40


def test_numbers_fall_into_quarters_and_a_namesake_keeps_both_columns(pairs):
    [result] = evaluate(MODEL, pairs)
    assert result.by("length")["value"].tolist() == ["0 to 19", "20 to 39", "40 to 59", "60 to 79"]
    assert set(result.per_item["gold_similarity"]) == {"own"}
    assert result.per_item["similarity"].max() <= 1
    with pytest.raises(InputError, match=r"no column “POS”.*pos"):
        result.by("POS")


def test_a_stimulus_keeps_the_columns_on_which_its_synonyms_agree():
    table = examples.synonyms().assign(split=["tune"] * 8 + ["test"] * 12, votes=range(20))
    [result] = evaluate(MODEL, table.sample(frac=1, random_state=0), language="en")
    assert "votes" not in result.per_item
    [tuned] = evaluate(MODEL, table[:8], language="en")
    row = result.by("split").set_index("value").loc["tune"]
    assert (row["items"], row["eval1"]) == (4, pytest.approx(tuned["eval1"]))


def test_the_command_breaks_down_and_its_items_keep_the_columns(pairs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.txt").write_bytes(examples.vector_file())
    pairs.to_csv("pairs.csv", index=False)
    line = ["evaluate", "model.txt", "pairs.csv", "--items", "items.csv", "--by"]
    call_command(*line, "pos", "--json", stdout=(printed := io.StringIO()))
    [summary] = json.loads(printed.getvalue())
    assert [group["value"] for group in summary["breakdown"]] == ["noun", "verb"]
    assert pd.read_csv("items.csv")["pos"].tolist() == pairs["pos"].tolist()
    with pytest.raises(CommandError, match="no column “kind”"):
        call_command(*line, "kind")


def right_answers(generator, count):
    first, second = (generator.random(count) < share for share in (0.6, 0.5))
    return (first.astype(float) - second) / count


def rated_pairs(generator, count):
    gold = generator.normal(size=count)
    return gold, *(gold + noise * generator.normal(size=count) for noise in (0.9, 1.2))


def test_the_questions_needed_show_the_difference_four_times_in_five():
    generator = np.random.default_rng(0)
    pilot = right_answers(generator, 3000)
    needed = items_needed(0.1, bootstrap.means(pilot) * len(pilot), len(pilot))
    found = [permutation_p(right_answers(generator, int(needed))) < 0.05 for _ in range(400)]
    assert np.mean(found) == pytest.approx(0.8, abs=0.06)


def test_so_do_the_pairs_needed():
    def by_pair(count):
        gold, first, second = rated_pairs(generator, count)
        return spearman.parts(gold, first) - spearman.parts(gold, second)

    generator = np.random.default_rng(0)
    gold, first, second = rated_pairs(generator, 2000)
    replicates = spearman.replicates(gold, first) - spearman.replicates(gold, second)
    needed = items_needed(by_pair(200_000).sum(), replicates, len(gold))
    found = [permutation_p(by_pair(int(needed))) < 0.05 for _ in range(400)]
    assert 0.75 < np.mean(found) < 0.9


def test_no_number_of_items_shows_no_difference():
    assert np.isnan(items_needed(0, np.zeros(10), 10))


def test_a_figure_as_pdf_is_the_same_each_time():
    def drawn():
        figure, axes = new_figure()
        axes.plot([0, 1], [1, 0])
        return figure_bytes(figure, "pdf")

    first = drawn()
    assert first.startswith(b"%PDF")
    assert first == drawn()
    assert b"CreationDate" not in first
