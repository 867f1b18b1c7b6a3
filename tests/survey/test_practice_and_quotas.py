"""Practice with feedback, quotas, and what comes after the task."""

import json
import threading

import pytest
from django.db import connection

from benchmarks.freezing import freeze
from benchmarks.publishing import Publication
from survey.design import editing, item_lists, questions, studies
from survey.kinds import get_kind
from survey.models import Question
from survey.monitoring import exports, review
from survey.monitoring.entry import entry_of
from survey.participation.quotas import quotas_of
from survey.simulation.rehearsal import rehearse
from tests.survey.people import Person, expire_leases, make_study, post, results
from wordjury.errors import InputError

pytestmark = pytest.mark.django_db

# What `Person` answers is right by the first key of its family, and wrong by the second.
KEYS = {
    "voting": ("yes", "no"),
    "rating": ("3", "lowest"),
    "cardsort": ("4", "0"),
    "recall": ("term, word", "other"),
    "sentences": ("sentence", "other"),
}


def with_practice(kind, *keys, **fields):
    words = get_kind(kind).shape.words
    rows = [
        {column: f"try{column}{n}" for column in words}
        | {"role": "practice", "expected": key, "explanation": f"Because {n}."}
        for n, key in enumerate(keys)
    ]
    return make_study(kind, more=rows, **fields)


def verdicts(person):
    return [one["verdict"] for one in person.call("next")["feedback"]]


@pytest.mark.parametrize("kind", KEYS)
def test_practice_is_judged_by_the_rule_for_checks(kind):
    person = Person(with_practice(kind, *KEYS[kind]))
    assert "Because" not in json.dumps(person.session)
    person.answer([trial for trial in person.session["trials"] if trial.get("judged")])
    assert verdicts(person) == ["right", "wrong"]
    assert person.session["feedback"][1]["explanation"] == "Because 1."
    assert person.work().state == "finished"


@pytest.mark.parametrize("verdict", ["right", "wrong"])
def test_best_worst_practice_is_judged_on_its_tuple(verdict):
    person = Person(with_practice("bestworst", "", "worst"))
    trial = person.session["trials"][0]
    shown = [{one["word1"], one["word2"]} for one in trial["options"]]
    keyed = shown.index({"tryword11", "tryword21"}) + 1
    ends = [keyed % 4 + 1, keyed] if verdict == "right" else [keyed, keyed % 4 + 1]
    person.answer([trial], best=ends[0], worst=ends[1])
    assert verdicts(person) == [verdict]
    assert person.session["feedback"][0]["explanation"] == "Because 1."


@pytest.mark.parametrize("kind", KEYS)
def test_failing_the_practice_screens_out_and_frees_the_place(kind):
    codes = {"code_finished": "DONE", "code_screened_out": "OUT"}
    study = with_practice(kind, *KEYS[kind], pass_mark=2, panel=1, **codes)
    person = Person(study)
    assert not person.real
    person.answer()
    assert person.call("finish")["state"] == "screened_out"
    assert person.session["completion"]["code"] == "OUT"
    assert verdicts(person) == ["right", "wrong"]
    assert set(study.items.values_list("load", flat=True)) == {0}
    row = exports.participants_frame(study).iloc[0]
    assert (row["screened_by"], row["practice_right"]) == ("practice", 1)


def test_reaching_the_mark_opens_the_task():
    person = Person(with_practice("voting", "yes", "no", pass_mark=1))
    person.answer()
    person.call("next")
    assert len(person.real) == 3
    assert person.work().state == "finished"


def test_an_answer_changed_after_its_feedback_does_not_pass():
    person = Person(with_practice("voting", "no", "yes", pass_mark=2))
    first, second = person.session["trials"]
    person.answer([first])
    assert verdicts(person) == ["wrong"]
    person.answer([first], vote="no", revision=1)
    person.answer([second])
    assert person.call("next")["state"] == "screened_out"


def test_a_mark_that_nobody_can_reach_is_refused():
    study = with_practice("voting", "yes", state="draft")
    with pytest.raises(InputError, match="nobody could reach the pass mark of 2"):
        editing.change_study(study, {"pass_mark": 2}, None)
    study = editing.change_study(study, {"pass_mark": 1}, None)
    with pytest.raises(InputError, match="nobody could reach"):
        studies.replace_items(study, item_lists.items_frame(study).head(3))


def with_quotas(female=1, male=1, kind="voting", **fields):
    study = make_study(kind, **fields)
    quotas = {"female": female, "male": male}
    questions.save_question(Question(study=study, type="gender", quotas=quotas), None)
    return study


def woman(study):
    return Person(study, answers={"gender": "female"})


def test_a_full_quota_turns_away_only_its_own_group():
    study = with_quotas(code_screened_out="OUT")
    assert woman(study).state == "working"
    late = woman(study)
    assert (late.state, late.session["completion"]["code"]) == ("screened_out", "OUT")
    assert Person(study, answers={"gender": "male"}).work().state == "finished"
    assert Person(study, answers={"gender": "other"}).state == "working"
    assert Person(study).reply.json()["errors"] == {"gender": "required"}
    assert [quota[1:] for quota in quotas_of(study)] == [("female", 1, 0, 1), ("male", 1, 1, 0)]


@pytest.mark.parametrize("answer", ["18\u00a0ans", "二十代\u3000前半", "a  b", "ma\u0301s"])
def test_a_quota_fills_however_its_answer_is_spaced_or_accented(answer):
    study = make_study()
    asked = Question(study=study, type="choice", text="Which?", choices=f"{answer}\nother")
    asked.quotas = {answer: 1}
    questions.save_question(asked, None)
    states = [Person(study, answers={asked.key: answer}).work().state for _ in range(2)]
    assert states == ["finished", "screened_out"]
    assert quotas_of(study)[0].finished == 1


def test_the_record_states_no_quota_below_the_people_who_count():
    study = with_quotas(female=2)
    for _ in range(2):
        woman(study).work()
    study.questions.update(quotas={"female": 1, "male": 1})
    assert entry_of(study).quotas == [("sex or gender", [("female", 2), ("male", 1)])]


@pytest.mark.parametrize("way", ["drops out", "leaves", "is excluded", "withdraws"])
def test_a_place_is_freed(way):
    study = with_quotas()
    first = woman(study)
    if way == "drops out":
        expire_leases(study)
    elif way == "leaves":
        post("leave", token=first.token)
    elif way == "is excluded":
        review.exclude(study, [first.work().row], "Careless.", None)
    else:
        post("withdraw", code=first.session["withdrawal_code"])
    assert [woman(study).state, woman(study).state] == ["working", "screened_out"]


def test_a_drop_out_who_returns_to_a_full_quota_is_paid_but_not_counted():
    study = with_quotas(code_finished="DONE")
    first = woman(study)
    expire_leases(study)
    woman(study).work()
    assert first.work().session["completion"]["code"] == "DONE"
    assert first.row.exclusions.get().rule == "quota"
    assert set(study.items.filter(role="real").values_list("counted", flat=True)) == {1}


@pytest.mark.django_db(transaction=True)
def test_quotas_are_exact_when_people_join_at_once():
    study, states, start = with_quotas(female=3, panel=3), [], threading.Barrier(8)

    def join():
        start.wait()
        states.append(woman(study).state)
        connection.close()

    threads = [threading.Thread(target=join) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(states) == ["screened_out"] * 5 + ["working"] * 3


def test_a_rehearsal_fills_the_quotas_and_the_methods_say_so(researcher):
    study = with_practice("voting", "yes", "no", pass_mark=1, rehearsal=True, panel=None)
    quotas = {"female": 6, "male": 5}
    questions.save_question(Question(study=study, type="gender", quotas=quotas), None)
    rehearse(study, 13, known={("stimulus0", "candidate0"): "yes"})
    assert [quota.finished for quota in quotas_of(study)] == [6, 5]
    assert (
        "Quotas on sex or gender admitted at most 6 “female” and 5 “male”; the places of people "
        "who dropped out or were excluded went to others. A further 2 were turned away by a full "
        "quota. The task began with feedback on 2 practice trials. Going on required 1 right "
        "answer in the practice, which screened out nobody."
    ) in Publication(freeze(study, researcher)).methods[0]


def test_only_the_quotas_of_an_answered_question_can_change():
    study = with_quotas()
    woman(study)
    question = study.questions.get()
    question.quotas["female"] = 2
    questions.save_question(question, None)
    assert woman(study).state == "working"
    question.text = "Another question"
    with pytest.raises(InputError, match="cannot change"):
        questions.save_question(question, None)


def test_the_code_comes_before_the_last_questions_and_the_debriefing_only_with_it(client):
    study = make_study(code_finished="DONE", debriefing="It was about **priming** <script>.")
    study.questions.create(type="age", after=True, required=True)
    comment = study.questions.create(type="text", text="Any comment?", after=True)
    person = Person(study)
    assert "priming" not in client.get("/s/voting/").text + json.dumps(person.session)
    entry = {"token": person.token, "answers": {"age": "old", comment.key: "Fun"}}
    assert results(entry) == ["rejected"]
    session = person.work().session
    assert (session["completion"]["code"], session["last_questions"]) == ("DONE", True)
    assert "<strong>priming</strong> &lt;script&gt;" in session["debriefing"]
    assert results(entry, entry) == ["stored", "duplicate"]
    assert not person.call("next")["last_questions"]
    assert exports.participants_frame(study)["Any comment?"].tolist() == ["Fun"]


@pytest.mark.parametrize("typed", ["٤١", "۴۱", "４１"])
def test_an_age_is_read_in_any_digits(typed):
    study = make_study()
    study.questions.create(type="age", minimum=18)
    assert Person(study, answers={"age": typed}).row.answers == {"age": 41}
