"""Paired tests are stored with the results, and are always those of the results as they are."""

import pandas as pd
import pytest

import wordjury
from tests.vectors import examples
from vectors import comparisons, storing
from vectors.leaderboards import Leaderboard, newest_results, overviews
from vectors.models import Comparison
from vectors.scoring import score

KINDS = {"Good": {}, "Noisy": {"noise": 1}, "Cut": {"noise": 0.5, "words": 30}}


def shown(standard, user):
    [overview] = overviews(newest_results(user))
    return Leaderboard(standard, user).tests(), overview.table().to_frame()


def assert_as_worked_out_afresh(standard, user):
    stored = shown(standard, user)
    Comparison.objects.all().delete()
    for one, afresh in zip(stored, shown(standard, user), strict=True):
        pd.testing.assert_frame_equal(one, afresh, check_exact=True)


@pytest.mark.parametrize("kind", ["rated", "voted", "quiz"])
def test_pages_show_the_librarys_tests_without_running_them(
    researcher, store, request, monkeypatch, kind
):
    standard = request.getfixturevalue(kind)
    models = [store(name, **options) for name, options in KINDS.items()]
    for model in models:
        score(model, standard)
    results = [wordjury.evaluate(model.load(), standard.load())[0] for model in models]
    results.sort(key=lambda result: -result.score)
    with monkeypatch.context() as patch:
        patch.delattr(comparisons, "_rivals")
        tests, _ = shown(standard, researcher)
    pd.testing.assert_frame_equal(tests, wordjury.compare_models(results))
    assert_as_worked_out_afresh(standard, researcher)


def test_a_result_that_is_worked_out_again_is_compared_again(researcher, store, rated):
    changed = store("Changed", noise=3)
    for model in (changed, store("Noisy", noise=1)):
        score(model, rated)
    storing.replace_model(changed, examples.vectors())
    changed.refresh_from_db()
    result = score(changed, rated)
    assert Comparison.objects.get().first == result
    assert_as_worked_out_afresh(rated, researcher)


def test_a_test_of_a_result_that_was_replaced_meanwhile_is_not_stored(
    researcher, store, rated, monkeypatch
):
    first = score(store(), rated)
    compare = comparisons._comparison

    def while_it_is_replaced(*rivals):
        first.save()
        return compare(*rivals)

    monkeypatch.setattr(comparisons, "_comparison", while_it_is_replaced)
    score(store("Noisy", noise=1), rated)
    assert not Comparison.objects.exists()


def test_removing_a_model_removes_its_tests(store, rated):
    results = [score(store(name, **options), rated) for name, options in KINDS.items()]
    assert Comparison.objects.count() == 3
    results[0].model.delete()
    assert Comparison.objects.count() == 1
