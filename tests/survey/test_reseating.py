"""Excluding and restoring many people gives what counting every answer again would give."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from survey.design.studies import delete_study
from survey.models import Participant, Study
from survey.participation import counting, erasure, exclusion, reseating
from survey.participation.terms import lock
from survey.simulation.rehearsal import rehearse
from tests.survey.people import Person, make_study

pytestmark = pytest.mark.django_db


def crowded(people=14, panel=4, **fields):
    """Everybody answered, and then the panel was set, so most items have surplus answers."""
    anchor = {"stimulus": "an", "candidate": "anchor", "role": "anchor"}
    settings = {"panel": None, "share_size": 4, "rehearsal": True, "more": [anchor]}
    rehearse(study := make_study(items=6, **settings, **fields), people, at_once=5)
    Study.objects.filter(pk=study.pk).update(panel=panel)
    recount(study)
    return study


def recount(study):
    counting.recount(lock(study.pk), study.items.values_list("pk", flat=True))


def figures(study):
    items = study.items.order_by("pk").values_list("counted", "hits", "load", "wanted")
    return list(items), list(study.trials.order_by("pk").values_list("standing", "revised"))


def assert_as_recounted(study):
    running = figures(study)
    recount(study)
    assert running == figures(study)


@pytest.mark.parametrize("at_once", [1, 3, 200])
@pytest.mark.parametrize("many_items", [0, 2])
def test_any_people_may_leave_and_return(monkeypatch, at_once, many_items):
    monkeypatch.setattr(counting, "PEOPLE_AT_ONCE", at_once)
    monkeypatch.setattr(reseating, "_MANY_ITEMS", many_items)
    study, drawn = crowded(), random.Random(at_once)
    before = [standing for standing, _ in figures(study)[1]]
    for _ in range(4):
        exclusion.exclude(drawn.sample(list(study.participants.all()), 7), "careless")
        assert_as_recounted(study)
        exclusion.undo_exclusion(drawn.sample(list(study.participants.all()), 7))
        assert_as_recounted(study)
    exclusion.undo_exclusion(study.participants.all())
    assert [standing for standing, _ in figures(study)[1]] == before


@pytest.mark.parametrize("meanwhile", ["answers", "erasure", "exclusion", "no panel"])
def test_the_study_may_change_between_two_batches(monkeypatch, meanwhile):
    study = crowded(people=10)
    first, *chosen = study.participants.order_by("pk")[:8]
    batches = counting.in_batches

    def interrupted(people):
        monkeypatch.setattr(counting, "in_batches", batches)
        yield people[:5]
        if meanwhile == "answers":
            assert Person(study).work().state == "finished"
        elif meanwhile == "erasure":
            erasure.erase(first)
        elif meanwhile == "exclusion":
            exclusion.exclude([first], "by a colleague")
        else:
            Study.objects.filter(pk=study.pk).update(panel=None)
            recount(study)
        yield people[5:]

    for move in (
        lambda: exclusion.exclude(chosen, "why"),
        lambda: exclusion.undo_exclusion(chosen),
    ):
        monkeypatch.setattr(counting, "in_batches", interrupted)
        assert move() == 7
        assert_as_recounted(study)
        meanwhile = "exclusion" if meanwhile == "answers" else meanwhile


def between_batches(monkeypatch, meanwhile):
    """The first person is moved, then `meanwhile` is called, and then the rest are moved."""
    batches = counting.in_batches

    def interrupted(people):
        monkeypatch.setattr(counting, "in_batches", batches)
        yield people[:1]
        meanwhile()
        yield people[1:]

    monkeypatch.setattr(counting, "in_batches", interrupted)


def test_a_place_does_not_pass_to_an_answer_that_was_screened_out_meanwhile(monkeypatch):
    practice = {"stimulus": "try", "candidate": "this", "role": "practice", "expected": "yes"}
    study = make_study(items=1, more=[practice], pass_mark=1, panel=5, rehearsal=True)
    first, second, failing, last = (Person(study) for _ in range(4))
    first.work()
    second.work()
    failing.answer([{"id": failing.row.trials.get(item__role="real").pk}])
    last.work()
    Study.objects.filter(pk=study.pk).update(panel=1)
    recount(study)

    def fail_the_practice():
        failing.answer(vote="no")
        assert failing.call("next")["state"] == "screened_out"

    between_batches(monkeypatch, fail_the_practice)
    exclusion.exclude([first.row, second.row], "careless")
    assert study.trials.get(standing="counted").participant == last.row
    assert_as_recounted(study)


def test_excluding_ends_quietly_if_the_study_is_deleted_meanwhile(monkeypatch):
    study = crowded(people=3)
    people = list(study.participants.all())
    between_batches(monkeypatch, lambda: delete_study(Study.objects.get(pk=study.pk)))
    assert exclusion.exclude(people, "careless") == 1


def test_somebody_named_twice_or_from_a_stale_page_is_excluded_once():
    person = crowded(people=2).participants.first()
    stale = Participant.objects.get(pk=person.pk)
    assert exclusion.exclude([person, stale], "first") == 1
    assert exclusion.exclude([Participant(pk=person.pk, study=person.study)], "second") == 0
    assert [each.reason for each in person.exclusions.all()] == ["first"]


def test_the_panels_are_read_once_however_many_batches_there_are(monkeypatch):
    monkeypatch.setattr(counting, "PEOPLE_AT_ONCE", 1)
    people = list(crowded().participants.all()[:8])
    with CaptureQueriesContext(connection) as queries:
        exclusion.exclude(people, "careless")
    assert sum("SELECT item_id, arrival" in query["sql"] for query in queries) == 1
