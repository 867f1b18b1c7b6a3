import numpy as np
import pytest

from wordjury import VectorModel, neighbours


@pytest.mark.parametrize("count", [1, 7, 60, 1000])
def test_neighbours_are_the_head_of_the_whole_ranking_despite_ties(count):
    generator = np.random.default_rng(count)
    words = [f"w{number}" for number in range(300)] + [f"W{number}" for number in range(0, 400, 3)]
    model = VectorModel(words, np.eye(4)[generator.integers(4, size=len(words))])
    [scores] = model.scores(np.array([5]))
    others = [row for row in model.vocabulary.candidates if row != 5]
    ranking = [words[row] for row in sorted(others, key=lambda row: -scores[row])]
    assert neighbours(model, "w5", count)["word"].tolist() == ranking[:count]


def test_a_model_s_only_word_has_no_neighbours():
    assert neighbours(VectorModel(["town"], np.ones((1, 2))), "town").empty
