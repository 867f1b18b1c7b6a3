from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from wordjury import VectorModel, evaluate
from wordjury.standards.synonyms.by_lemma import ByLemma, base_forms
from wordjury.standards.synonyms.trec import write_trec
from wordjury.standards.wording import describe

WORDS = ["town", "towns", "city", "go", "goes", "went", "going", "house", "Houses", "tree"]


def model_of(words, form=np.asarray):
    matrix = np.random.default_rng(0).normal(size=(len(words), 6)).astype(np.float32)
    return VectorModel(words, form(matrix), name="m", language="en")


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_lemma_scores_as_the_best_of_its_allowed_forms(form):
    model, rows = model_of(WORDS, form), np.arange(3)
    allowed = np.array([word not in ("went", "house") for word in WORDS])
    lemmas = np.array(base_forms(WORDS, "en"))
    expected = pd.DataFrame(model.scores(rows).T[allowed]).groupby(lemmas[allowed]).max()
    by_lemma = ByLemma(model, allowed, "en")
    assert sorted(by_lemma.words) == ["city", "go", "house", "town", "tree"]
    np.testing.assert_allclose(by_lemma.scores(rows).T, expected.loc[by_lemma.words], atol=1e-6)
    assert [by_lemma.spelling(lemma) for lemma in ("go", "house")] == ["go", "Houses"]


def test_standards_of_one_name_get_a_trec_run_each(tmp_path):
    standards = [pd.DataFrame({"stimulus": [word], "synonym": ["tree"]}) for word in ("town", "go")]
    results = evaluate(model_of(WORDS), standards, language="en", depth=3)
    write_trec([replace(one, standard="gold") for one in results], tmp_path)
    runs = sorted(tmp_path.glob("*.run"))
    assert [run.read_text().split()[0] for run in runs] == ["town", "go"]


def test_figures_stand_in_one_column_under_a_long_label():
    standard = pd.DataFrame({"stimulus": ["town"], "response": ["tree"], "strength": [0.5]})
    lines = describe(evaluate(model_of(WORDS), standard, language="en")).splitlines()[1:]
    assert "Reciprocal rank, all stimuli" in "".join(lines)
    assert len({line.index(".") for line in lines}) == 1
