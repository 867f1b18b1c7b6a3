import tracemalloc

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse

from wordjury import InputError, Model, VectorModel, evaluate, load_model, neighbours, save_model
from wordjury.spaces import ranking
from wordjury.standards.synonyms.trec import trec_qrels, trec_run
from wordjury.standards.synonyms.unjudged import judged_share, unjudged_pairs


def gold(**synonyms):
    rows = [(stimulus, word) for stimulus, words in synonyms.items() for word in words.split()]
    return pd.DataFrame(rows, columns=["stimulus", "synonym"])


def lists(**ranked):
    return gold(**ranked).rename(columns={"synonym": "word"}).assign(rank=lambda t: t.index + 1)


def on_a_line(words):
    """Each word is further from the first than the one before it."""
    angles = np.linspace(0, 1.5, len(words.split()))
    return VectorModel(words.split(), np.column_stack([np.cos(angles), np.sin(angles)]))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_every_measure_agrees_with_pytrec_eval_on_gensims_ranking(model, synonyms, form):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(16)
    vectors.add_vectors(model.words, model.matrix)
    qrels = {s: dict.fromkeys(rows["synonym"], 1) for s, rows in synonyms.groupby("stimulus")}
    run = {stimulus: dict(vectors.most_similar(stimulus, topn=400)) for stimulus in qrels}
    names = {"11pt_avg": "eval1", "map": "average_precision", "recip_rank": "reciprocal_rank"}
    names |= {"P_10": "precision_at_10", "recall_20": "recall_at_20"}
    theirs = pd.DataFrame(pytrec_eval.RelevanceEvaluator(qrels, set(names)).evaluate(run)).T
    [result] = evaluate(VectorModel(model.words, form(model.matrix)), synonyms)
    ours = result.per_item.set_index("stimulus").loc[theirs.index]
    # With three gold words, pytrec_eval reaches recall 0.7 on two of them.
    same_rule = ours["synonyms"] != 3
    for their_name, our_name in names.items():
        rows = same_rule | (our_name != "eval1")
        assert ours.loc[rows, our_name].tolist() == approx(theirs.loc[rows, their_name].tolist())
    assert np.mean(result["curve"]) == approx(result["eval1"])


def test_trec_files_give_trec_eval_the_same_map(model, synonyms):
    [result] = evaluate(model, synonyms, depth=400)
    qrels = pytrec_eval.parse_qrel(trec_qrels(result).splitlines())
    run = pytrec_eval.parse_run(trec_run(result).splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run)
    assert np.mean([row["map"] for row in theirs.values()]) == approx(result["map"])


def test_two_of_three_gold_words_reach_seven_of_the_eleven_levels():
    [result] = evaluate(lists(s="a b x"), gold(s="a b c"))
    assert result["eval1"] == approx(7 / 11)


@settings(max_examples=150)
@given(st.data())
def test_ranks_and_lists_equal_those_of_a_plain_sort(data):
    size = data.draw(st.sampled_from([1, 7, 64, 65, 1500, 3000, 12_000]))
    generator = np.random.default_rng(data.draw(st.integers(0, 10**6)))
    scores = generator.integers(-1, data.draw(st.sampled_from([1, 3, 10**6])), size).astype("f4")
    scores[scores < 0] = -np.inf
    allowed, listed = generator.random((2, size)) < 0.8
    model = Model([f"w{n}" for n in range(size)])
    order = [row for row in model.vocabulary.candidates if allowed[row] and scores[row] >= 0]
    order.sort(key=lambda row: -scores[row])
    orders = [order, [row for row in order if listed[row]]]
    rows = np.flatnonzero(listed)[: data.draw(st.sampled_from([5, 400]))]
    places = [{row: rank for rank, row in enumerate(one, 1)} for one in orders]
    rows = np.unique([*rows, *orders[1][:3]]).astype(int)
    expected = [[one.get(row, np.inf) for one in places] for row in rows]
    candidates = ranking.Candidates(model, allowed, listed)
    groups = candidates.groups(in_tiles=data.draw(st.booleans()))
    sheets = (np.stack([-scores[group], scores[group]]) for group in groups)
    assert ranking.gold_ranks(candidates, sheets, np.ones_like(rows), rows).T.tolist() == expected
    count = data.draw(st.integers(1, 12))
    best = candidates.best(scores[candidates.listed_rows], scores[candidates.other_rows], count)
    assert best == [(row, scores[row]) for row in order[:count]]


@pytest.mark.parametrize("depth", [0, 7])
def test_vectors_that_are_scored_in_tiles_rank_as_their_whole_scores_do(depth):
    class Whole(VectorModel):
        def scores(self, rows):
            return super().scores(rows)

    generator = np.random.default_rng(0)
    words = [f"w{n}" for n in range(7000)]
    # Four ones in each vector: the sums are exact, and most scores tie.
    matrix = generator.permuted(np.tile(np.arange(12) < 4, (7000, 1)), axis=1)
    prior = generator.integers(2, size=7000) / 4
    pairs = generator.choice(words, (400, 2))
    pairs[:, 0] = generator.choice(words[:60], 400)
    standard = pd.DataFrame(pairs, columns=["stimulus", "synonym"])
    tiled, whole = (
        evaluate(kind(words, matrix, prior=prior), standard, language="en", depth=depth)[0]
        for kind in (VectorModel, Whole)
    )
    assert tiled.ranks["rank"].max() > 5000
    for name, table in whole.tables.items():
        pd.testing.assert_frame_equal(tiled.tables[name], table)
    assert np.array_equal(tiled.outcomes.best, whole.outcomes.best)


def test_a_subclass_of_vectors_is_ranked_by_its_own_scores():
    class Reversed(VectorModel):
        def scores(self, rows):
            return -super().scores(rows)

    line = on_a_line("town city house tree")
    [result] = evaluate(Reversed(line.words, line.matrix), gold(town="tree"), language="en")
    assert result.ranks["rank"].tolist() == [1]


def test_ties_favour_neither_the_files_order_nor_the_alphabet():
    words = [f"w{n:04}" for n in range(2000)]
    standard = gold(w0000=" ".join(words[1:101]))
    ranks = [
        evaluate(VectorModel(order, np.ones((2000, 2)), language="en"), standard)[0].ranks["rank"]
        for order in (words, words[::-1])
    ]
    assert ranks[0].tolist() == ranks[1].tolist()
    assert ranks[0].mean() == approx(1000, abs=170)


def test_a_small_vocabulary_looks_good_only_on_kasaharas_figure():
    standard = gold(town="city village", car="automobile")
    [result] = evaluate(on_a_line("town city house"), standard)
    assert (result["eval1"], result.covered, result.items) == (1, 1, 2)
    assert result["r_max"] == approx(1 / 3)
    # First of two known candidates, among the 20,000 less the stimulus and the lacking synonym.
    assert result["eval1_all"] == approx(6 / 11 / 2 / (19_999 / 3))


def test_rare_words_do_not_count_against_a_model_on_the_common_list():
    [result] = evaluate(on_a_line("town qzxv house city"), gold(town="city"))
    assert result.ranks[["rank", "rank_all"]].to_numpy().tolist() == [[3, approx(2 * 20_000 / 3)]]


def test_spellings_of_the_stimulus_and_of_a_candidate_are_not_retrieved_twice():
    model = on_a_line("town Town TOWN House house City")
    [result] = evaluate(model, gold(town="city Town"), depth=5)
    assert result.retrieved["word"].tolist() == ["house", "City"]
    assert result["eval1"] == 0.5


def test_filters_raise_eval1_at_the_cost_of_r_max():
    model, standard = on_a_line("town burg hamlet city"), gold(town="city hamlet")
    norms = pd.DataFrame({"word": ["burg", "hamlet", "city"], "familiarity": [2, 5, 6.5]})
    for options in ({"norms": norms}, {"frequent": 2}):
        [result] = evaluate(model, standard, **options)
        assert (result["eval1"], result["r_max"]) == (1, 0.5)
    assert evaluate(model, standard, norms=norms, min_familiarity=4)[0]["r_max"] == 1
    with pytest.raises(InputError, match="give `norms`"):
        evaluate(model, standard, min_familiarity=5)


def test_a_set_has_precision_and_recall():
    class Classes(Model):
        returns_sets = True

        def scores(self, rows):
            return np.tile([1, 1, 1, 1, -np.inf], (len(rows), 1))

    [result] = evaluate(Classes(["s", "a", "b", "c", "d"]), gold(s="a d"))
    assert (result["set_precision"], result["set_recall"]) == (approx(1 / 3), 0.5)


def test_a_function_is_ranked_over_the_languages_words():
    [result] = evaluate(lambda _, word: {"the": 2, "city": 1}.get(word, 0), gold(town="city"))
    assert (result["eval1"], result["candidates"]) == (0.5, 20_000)


def test_a_measure_that_needs_what_the_model_lacks_is_not_applicable(pairs, synonyms):
    for model, standard in ((pairs, synonyms), (lists(s="a b"), pairs)):
        [result] = evaluate(model, standard)
        assert not result.applicable
        assert np.isnan(result.score)


def test_neighbours_agree_with_gensim(model):
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(16)
    vectors.add_vectors(model.words, model.matrix)
    words, cosines = zip(*vectors.most_similar("w7"), strict=True)
    ours = neighbours(vectors, "W7")
    assert ours["word"].tolist() == list(words)
    assert ours["similarity"].tolist() == approx(cosines, abs=1e-6)
    with pytest.raises(InputError, match="does not know 'twon'; it knows 'town'"):
        neighbours(on_a_line("town city"), "twon")


def test_a_saved_model_is_scored_without_a_copy_of_its_matrix(tmp_path, synonyms):
    matrix = np.random.default_rng(0).random((10_000, 2000), dtype=np.float32)
    path = save_model(VectorModel([f"w{n}" for n in range(10_000)], matrix), tmp_path / "m")
    evaluate(on_a_line("town city"), gold(town="city"))  # Loads the language's word list.
    tracemalloc.start()
    [result] = evaluate(load_model(path), synonyms)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.covered == 60
    assert peak < matrix.nbytes / 4


def test_cancelling_stops_the_ranking(model, synonyms):
    def cancel(step, done):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evaluate(model, synonyms, progress=cancel)


def test_the_pool_holds_each_unjudged_word_once_with_the_models_that_gave_it():
    standard = gold(town="city")
    judged = pd.DataFrame({"stimulus": "town", "candidate": ["city", "road"]})
    first, second = (
        evaluate(on_a_line(words), standard, depth=5)[0].retrieved
        for words in ("town city Road market_town deep", "town market_Town , burg city")
    )
    assert judged_share(first, judged, 3) == approx(2 / 3)
    pool = unjudged_pairs([("A", first), ("B", second)], judged, 3)
    assert pool.to_numpy().tolist() == [["town", "market town", "A; B"], ["town", "burg", "B"]]
