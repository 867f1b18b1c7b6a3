"""An item is its content and a key, whatever its shape."""

import math

import pandas as pd
import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from survey.design import item_lists
from survey.kinds import all_kinds, get_kind
from survey.kinds.base import shown_content
from survey.kinds.recall.importing import store_imported
from survey.kinds.voting.counts import vote_counts
from survey.monitoring import exports
from survey.participation import counting
from survey.participation.terms import lock
from survey.simulation.rehearsal import rehearse
from tests.survey.people import Person, make_study, results
from wordjury.errors import InputError
from wordjury.items import PAIR, Shape

pytestmark = pytest.mark.django_db
CONTEXTS = ["the river **bank**", "a **bank** loan", ""]


def in_contexts(kind, contexts):
    words = dict(zip(get_kind(kind).shape.words, ["bank", "shore"], strict=False))
    return [words | {"context": context} for context in contexts]


@pytest.mark.parametrize("kind", ["recall", "voting", "cardsort"])
def test_the_same_words_in_another_context_are_another_item(kind):
    study = make_study(kind, 0, more=in_contexts(kind, [*CONTEXTS, " the river  **bank**"]))
    person = Person(study)
    assert sorted(trial.get("context", "") for trial in person.real) == sorted(CONTEXTS)
    person.work()
    frame = exports.responses_frame(study)
    assert sorted(frame.loc[frame["counted"], "context"]) == sorted(CONTEXTS)
    assert item_lists.items_frame(study)["context"].tolist() == CONTEXTS


def test_votes_are_counted_by_context():
    Person(study := make_study("voting", 0, more=in_contexts("voting", CONTEXTS))).work()
    assert vote_counts(study)[["context", "yes"]].values.tolist() == [[c, 1] for c in CONTEXTS]


def test_a_context_has_a_limit():
    with pytest.raises(InputError, match="at most 2,000 characters"):
        make_study("recall", 0, more=in_contexts("recall", ["x" * 2001]))


def test_the_database_refuses_an_item_twice():
    twin = make_study().items.first()
    twin.pk = None
    with pytest.raises(IntegrityError):
        twin.save()


def test_a_context_moves_with_its_word():
    card = {"word1": "bank", "word2": "shore", "context1": "a **bank** loan"}
    assert shown_content(PAIR, card, 0) == card
    swapped = {"word1": "shore", "word2": "bank", "context2": "a **bank** loan"}
    assert shown_content(PAIR, card, 1) == swapped


def test_each_arrangement_of_a_tuple_is_another_order():
    shape = Shape(("a", "b", "c", "d"), ordered=False)
    content = {name: name for name in shape.words}
    orders = ["".join(shown_content(shape, content, n).values()) for n in range(math.factorial(4))]
    assert orders[0] == "abcd" and len(set(orders)) == 24
    assert all(sorted(order) == list("abcd") for order in orders)


def test_words_that_read_as_json_stay_words():
    words = ["null", "true", "12", '"a"', "[1]"]
    study = make_study("recall", 0, more=[{"stimulus": word} for word in words], rehearsal=True)
    rehearse(study, 1)
    assert set(exports.participants_frame(study)["status"]) == {"finished"}
    frame = exports.responses_frame(study)
    assert set(frame.loc[frame["counted"], "stimulus"]) == set(words)


@pytest.mark.parametrize("voters", [1, 3])
def test_votes_that_come_together_take_nine_statements(voters):
    study = make_study(options={"early_stopping": True})
    people = [Person(study) for _ in range(voters)]
    with CaptureQueriesContext(connection) as run:
        assert results(*(one.entry(one.real[0]) for one in people)) == ["stored"] * voters
    settings = ("SAVEPOINT", "FOR NO KEY UPDATE", "SET LOCAL")
    assert sum(not any(word in query["sql"] for word in settings) for query in run) == 9


def test_imported_recall_has_the_figures_that_a_recount_gives():
    study = make_study("recall", 2, panel=None, state="closed")
    rows = [("a", "stimulus1", "x"), ("b", "stimulus1", "y"), ("a", "stimulus1", "z")]
    rows += [("a", "stimulus0", "w")]
    store_imported(study, pd.DataFrame(rows, columns=["participant", "stimulus", "response"]))
    frame = exports.responses_frame(study)
    assert frame["response"].tolist() == list("xzyw") and frame["position"].tolist() == [1, 2, 1, 1]
    assert frame["counted"].all() and not frame["late"].any()
    figures = study.items.filter(role="real").order_by("pk").values_list("counted", "load")
    assert list(figures) == [(1, 1), (2, 2)]
    counting.recount(lock(study.pk), study.items.values_list("pk", flat=True))
    assert list(figures.all()) == [(1, 1), (2, 2)]
    assert sorted(study.participants.values_list("answered", "lease_until")) == [
        (1, None),
        (2, None),
    ]


def test_a_kind_with_tuples_needs_nothing_of_the_engine(monkeypatch):
    class Triples(type(get_kind("cardsort").task)):
        shape = Shape(("a", "b", "c"), ordered=False)

    class TripleSort(type(get_kind("cardsort"))):
        name, task, practice = "triples", Triples(), {}
        design_columns = ("arrangement",)

    monkeypatch.setitem(all_kinds(), "triples", TripleSort())
    again = {"a": "c0", "b": "a0", "c": "b0"}
    study = make_study("triples", 30, more=[again], panel=4, rehearsal=True)
    rehearse(study, 4, known={("c1", "b1", "a1"): 4})
    frame = exports.responses_frame(study)
    assert frame.groupby(["a", "b", "c"])["counted"].sum().tolist() == [4] * 30
    assert set(frame["arrangement"]) == set(range(6))
    assert frame.loc[frame["a"] == "a1", "rating"].min() > 2
