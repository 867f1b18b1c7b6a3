"""Who is asked what, and whose answers count."""

from collections import Counter

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from survey.design import planning, studies
from survey.models import Tally
from survey.monitoring import exports
from survey.participation import counting, erasure, recruitment
from survey.participation.exclusion import exclude, hold, lift_holds, undo_exclusion
from survey.participation.terms import lock
from survey.simulation.rehearsal import rehearse
from tests.survey.people import Person, expire_leases, make_study, results
from wordjury.tasks.votes.ballots import judge_ballots, read_ballots

pytestmark = pytest.mark.django_db


def standings(study):
    frame = exports.responses_frame(study)
    return frame.loc[frame["standing"] != "practice", "standing"].tolist()


def figures(study):
    items = study.items.order_by("pk").values_list("counted", "hits", "load", "wanted")
    return list(items), list(study.trials.order_by("pk").values_list("standing"))


def test_a_share_comes_in_blocks_and_stops_at_its_size():
    person = Person(make_study(items=200, share_size=100))
    assert len(person.real) == 45 and person.session["more"]
    person.answer(person.session["trials"][:22])
    assert len(person.call("next")["trials"]) == 45
    assert person.work().session["share"] == {"number": 1, "size": 100, "answered": 100}


def test_leases_fill_a_study_and_a_drop_outs_places_return():
    first = Person(study := make_study(panel=1, code_full="FULL"))
    first.answer(first.real[:1])
    assert Person(study).session == {"state": "full", "completion": {"code": "FULL", "url": ""}}
    expire_leases(study)
    assert Person(study).work().session["share"]["answered"] == 2
    assert first.work().state == "finished"
    assert standings(study) == ["counted"] * 3 + ["surplus"] * 2


def test_asking_for_more_does_not_keep_an_idle_lease():
    idle = Person(study := make_study(panel=1))
    expire_leases(study)
    idle.call("next")
    assert Person(study).state == "working"


def test_exclusion_frees_places_and_undoing_it_takes_them_back():
    first = Person(study := make_study(items=1, panel=1)).work()
    exclude([first.row], "too fast")
    Person(study).work()
    assert standings(study) == ["excluded", "counted"]
    assert set(exports.responses_frame(study)["exclusion"]) == {"too fast", ""}
    undo_exclusion([first.row])
    assert standings(study) == ["counted", "surplus"]


def test_undo_adds_a_revision_and_keeps_the_place_in_the_panel():
    first = Person(study := make_study(items=1, panel=1))
    expire_leases(study)
    second = Person(study)
    first.answer(first.real), second.answer(second.real)
    first.answer(first.real, vote="undo", revision=1)
    assert standings(study) == ["counted"]
    assert first.call("next")["trials"][-1]["revision"] == 2
    first.answer(first.real, vote="no", revision=2)
    frame = exports.responses_frame(study)
    assert frame[["vote", "standing"]].values.tolist() == [["no", "counted"], ["yes", "surplus"]]


def test_an_overtaken_revision_is_kept_but_does_not_count():
    person = Person(study := make_study(items=1))
    earlier, later = (
        person.entry(person.real[0]),
        person.entry(person.real[0], vote="no", revision=2),
    )
    assert results(later, earlier, earlier) == ["stored", "stored", "duplicate"]
    assert exports.responses_frame(study)["vote"].tolist() == ["no"]


def test_another_share_repeats_nothing_and_is_started_once():
    person = Person(study := make_study(items=5, share_size=3)).work()
    assert person.session["another_share"]
    person.call("next", another=1)
    assert person.work().call("next", another=1)["share"] == {"number": 2, "size": 2, "answered": 2}
    assert not person.session["another_share"]
    assert exports.responses_frame(study)["stimulus"].is_unique


@pytest.mark.parametrize(("state", "votes"), [("paused", 100), ("closed", 45)])
def test_a_pause_lets_a_share_be_finished_and_closing_ends_it_late(state, votes):
    person = Person(study := make_study(items=200, share_size=100, code_finished="PAID"))
    studies.set_state(study, state)
    assert Person(study).state == state
    assert person.work().session["completion"]["code"] == "PAID"
    assert not person.session["another_share"]
    frame = exports.responses_frame(study)
    assert frame["counted"].sum() == votes and set(frame["late"]) == {state == "closed"}


@pytest.mark.parametrize(("recruiter", "size"), [("prolific", 60), ("sona", 60), ("open", 1)])
def test_a_paid_first_share_is_topped_up_with_surplus(recruiter, size):
    sona = "https://sona.example/credit?survey_code=XXXX"
    recruiting = {"recruitment": recruiter, "sona_url": sona, "rehearsal": True}
    study = make_study(items=61, share_size=60, panel=1, **recruiting)
    Person(study, params=recruitment.simulated_ids("first")).work()
    last = Person(study, params=recruitment.simulated_ids("last"))
    assert last.session["share"]["size"] == last.work().session["share"]["answered"] == size
    assert Counter(standings(study)) == Counter(counted=61, surplus=size - 1)
    assert Person(study, params=recruitment.simulated_ids("late")).state == "full"


def test_a_preview_of_a_draft_never_counts():
    study = make_study(items=30, panel=1, state="draft")
    assert Person(study).reply.status_code == 404
    key = recruitment.preview_path(study).partition("=")[2]
    assert Person(study, params={"preview": key}).work().session["share"]["answered"] == 10
    assert exports.responses_frame(study).empty and not study.items.exclude(load=0).exists()
    studies.settings_changed(study)
    studies.set_state(study, "open")
    assert Person(study, params={"preview": key + "x"}).reply.status_code == 404


def test_checks_look_like_real_items_and_never_count():
    checks = [{"stimulus": f"s{n}", "candidate": "c", "expected": "No"} for n in range(9)]
    person = Person(study := make_study(items=100, more=checks, checks_per_share=4))
    assert {tuple(trial) for trial in person.real} == {tuple(person.session["trials"][0])}
    person.work()
    assert Counter(standings(study)) == {"counted": 100, "check": 4}


def test_a_thousand_cards_are_dealt_into_decks_with_common_anchors():
    study = make_study("cardsort", 1000, panel=1, share_size=40)
    people = [Person(study) for _ in range(25)]
    decks = [{frozenset([t["word1"], t["word2"]]) for t in person.real} for person in people]
    for person in people:
        person.answer(person.real[:1], draft=True)
    assert len(set.intersection(*decks)) == 5 and len(set.union(*decks)) == 1000
    assert {len(deck) for deck in decks} == {44, 45} and Person(study).state == "full"
    assert 0.4 < study.trials.filter(arrangement=1).count() / study.trials.count() < 0.6
    assert planning.estimate(study).people == 25


def test_early_stopping_settles_what_gold_settles_and_reopens_after_an_exclusion():
    options = {"early_stopping": True}
    study = make_study(items=120, panel=30, options=options, rehearsal=True, seed=1)
    rehearse(study, 40, at_once=3)
    assert not study.items.filter(wanted=True).exists()
    assert Tally.objects.get(study=study).fitted["prior"][1] > 1
    assert set(study.items.filter(audit=True).values_list("counted", flat=True)) == {30}
    frame = exports.responses_frame(study)
    assert frame["counted"].sum() < 0.6 * 120 * 30
    assert judge_ballots(read_ballots(frame)).statistics["undecided"] == 0
    exclude(study.participants.order_by("pk")[:3], "careless")
    pairs = judge_ballots(read_ballots(exports.responses_frame(study))).tables["verdicts"]
    decided = set(pairs.query("verdict != 'undecided'")["stimulus"])
    settled = study.items.filter(role="real", wanted=False, audit=False)
    decided -= set(study.items.filter(audit=True).values_list("content__stimulus", flat=True))
    assert (
        decided == set(settled.values_list("content__stimulus", flat=True)) and len(decided) < 100
    )


ACTIONS = ["join", "yes", "no", "undo", "next", "finish", "expire", "exclude", "include", "erase"]
ACTIONS += ["hold", "lift"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 99)), min_size=10, max_size=30))
@pytest.mark.parametrize("kind", ["voting", "cardsort"])
def test_running_figures_always_equal_a_recount(kind, steps):
    with transaction.atomic():
        options = {"early_stopping": True} if kind == "voting" else {"anchors": 0}
        study = make_study(kind, 3, panel=2, share_size=2, options=options)
        people = [Person(study), Person(study)]
        for revision, (action, pick) in enumerate(steps):
            act(study, people, action, pick, revision)
        running = figures(study)
        counting.recount(lock(study.pk), study.items.values_list("pk", flat=True))
        assert running == figures(study)
        assert not study.items.filter(counted__gt=2).exists()
        transaction.set_rollback(True)


def act(study, people, action, pick, revision):
    person = people[pick % len(people)]
    rows = study.participants.filter(pseudonym=person.session.get("participant"))
    if action == "join":
        people.append(Person(study))
    elif action == "expire":
        expire_leases(study)
    elif action in ("yes", "no", "undo"):
        trials = person.session.get("trials", [])[pick % 2 :]
        person.answer(trials, vote=action, draft=action == "undo", revision=revision)
    elif action == "hold":
        for row in rows:
            hold(lock(study.pk), row.pk)
    elif action == "lift":
        lift_holds(rows)
    elif action in ("next", "finish"):
        person.call(action, another=1)
    elif action == "erase":
        list(map(erasure.erase, rows))
    else:
        exclude(rows, "a reason") if action == "exclude" else undo_exclusion(rows)


def test_a_larger_panel_takes_surplus_answers_and_reopens_items():
    first = Person(study := make_study(items=1, panel=1))
    expire_leases(study)
    Person(study).work(), first.work()
    study.panel = 3
    study.save()
    studies.settings_changed(study)
    assert standings(study) == ["counted", "counted"]
    assert [Person(study).work().state for _ in range(2)] == ["finished", "full"]
