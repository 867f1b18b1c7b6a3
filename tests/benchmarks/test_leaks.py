"""For every kind that can be frozen, a name in all that people type stays out of the download."""

import pandas as pd
import pytest
from django.apps import apps
from django.db.models import CharField, TextField
from django.urls import reverse

from benchmarks import packing
from benchmarks.freezing import freeze
from benchmarks.kinds import get_workflow
from benchmarks.kinds.recall import curating
from benchmarks.kinds.recall.pool_vote import make_voting_study
from benchmarks.kinds.sentences.substitutability import make_vote
from benchmarks.models import GoldStandard, Part
from benchmarks.publishing import Publication
from survey.design.item_lists import items_frame
from survey.design.studies import set_state
from survey.kinds import all_kinds
from survey.models import Study
from survey.participation.erasure import erase
from tests.benchmarks import studies
from tests.benchmarks.downloads import leaks, reproduces, unpacked
from tests.benchmarks.test_publishing import NAME, talkative
from tests.survey.people import Person, make_study, results
from wordjury.tasks.recall.curation import Step

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("no_drawing")]

FREEZABLE = [
    name
    for name in all_kinds()
    if get_workflow(name).frozen_task(Study(kind=name)).standard_type is not None
]
WORDS = ["car", "dog", "house", "tree", "water", "king", "book"]


def rehearsed(kind, owner):
    columns = kind.shape.words
    rows = [WORDS[n : n + len(columns)] for n in range(6)]
    items = pd.DataFrame(rows, columns=columns).assign(email=f"{NAME}@example.org")
    if kind.needs_context:
        items["context"] = "A **" + items[columns[0]] + "** here."
    known = {tuple(row): 1 for row in rows} if kind.family == "voting" else None
    study = studies.played(studies.made(kind.name, items, owner, panel=9), 9, known)
    for type in ("gender", "native_language", "text"):
        study.questions.create(type=type, text="Anything else?" if type == "text" else "")
    return study


def name_in_typed_answers(kind, study):
    """Each person's first answer holds the name, in words that nobody else used."""
    texts = [
        one for one in kind.answer_model._meta.fields if isinstance(one, CharField | TextField)
    ]
    typed = [one.name for one in texts if (one.max_length or 99) > 20]  # A vote is a short code.
    for person in study.participants.all():
        own = kind.answer_model.objects.filter(trial__participant=person, trial__item__role="real")
        if typed and (first := own.first()):
            own.filter(pk=first.pk).update(**dict.fromkeys(typed, f"{NAME} {person.pk}"))
    return typed


def places_of(text):
    """The tables of the database that hold it, with the frozen ones unpacked."""
    rows = {model.__name__: str(list(model._base_manager.values())) for model in apps.get_models()}
    rows["Part"] = "".join(packing.unpack(part.data).to_csv() for part in Part.objects.all())
    return {name for name, held in rows.items() if text.lower() in held.lower()}


@pytest.mark.parametrize("kind", FREEZABLE)
def test_a_name_in_every_text_stays_behind(kind, researcher):
    kind = all_kinds()[kind]
    study = rehearsed(kind, researcher)
    assert bool(name_in_typed_answers(kind, study)) == (kind.family == "recall")
    pseudonyms = talkative(study, researcher)
    standard = freeze(study, researcher)
    assert "Part" not in places_of(NAME) and NAME not in str(standard.record)
    standard.set_terms(researcher, {"licence": "MIT", "authors": "Us"})
    erase(study.participants.get(pseudonym=pseudonyms[0]))
    assert "Part" not in places_of(pseudonyms[0])
    assert GoldStandard.objects.get().erased == 1
    assert leaks(standard, NAME, *pseudonyms) == []


def recalling(kind, owner, *said):
    study = make_study(kind, 0, more=[{"stimulus": "cat"}], owner=owner, panel=None)
    for words in said:
        person = Person(study)
        assert set(person.answer(words=[{"text": w, "time_ms": 3000} for w in words])) == {"stored"}
    return study


def test_a_word_of_one_person_leaves_the_download_when_they_withdraw(researcher, signed_in):
    study = recalling("association", researcher, ["dog", NAME], ["dog", "fur"])
    standard = freeze(study, researcher, min_count=1)
    page = reverse("admin:benchmarks_goldstandard_deposit", args=[standard.pk])
    assert signed_in.get(page).context["lone_words"] == [NAME, "fur"]
    assert Publication(standard).notes == []
    erase(study.participants.earliest("pk"))
    assert leaks(standard, NAME) == []
    standard.refresh_from_db()
    published = Publication(standard)
    assert published.table().set_index("response")["count"].to_dict() == {"dog": 2, "fur": 1}
    assert standard.content_hash in published.notes[0]


def test_a_withdrawal_takes_its_words_out_of_the_tidying_and_its_history(researcher):
    said = [f"I am {NAME}", f"{NAME}s dog", "dgo"], ["dgo", "asdf"], ["dog"]
    study = recalling("association", researcher, *said)
    for step in [
        Step("reject", "cat", f"I am {NAME}"),
        Step("merge", "cat", f"{NAME}s dog", f"dog of {NAME}"),
        Step("merge", "cat", f"dog of {NAME}", "dog"),
        Step("merge", "cat", "dgo", "dogg"),
        Step("merge", "cat", "dogg", "dog"),
        Step("reject", "cat", "asdf"),
    ]:
        curating.decide(study, researcher, step)
    curating.set_undone(study.curation_steps.first(), researcher)
    erase(study.participants.earliest("pk"))
    assert places_of(NAME) == set()
    assert [row.decisions[0][2] for row in study.curation_steps.all()] == ["dgo", "dogg", "asdf"]


def test_a_rejection_outlasts_a_withdrawal_while_a_vote_holds_the_word(researcher, signed_in):
    study = recalling("recall", researcher, ["feline", NAME], ["feline", "puss"])
    vote = make_voting_study(study, researcher, panel=3, rehearsal=True)
    curating.decide(study, researcher, Step("reject", "cat", NAME))
    erase(study.participants.earliest("pk"))
    standard = freeze(studies.played(vote, 3, {("cat", "feline"): 1}), researcher)
    assert leaks(standard, NAME) == []
    assert Publication(standard).lone_words() == ["puss"]


def test_written_sentences_stay_behind_in_a_copy_of_their_vote(researcher, tmp_path):
    words = [{"word": word} for word in ("car", "van")]
    study = make_study("sentences", 0, more=words, owner=researcher, panel=None)
    writer = Person(study)
    for trial in writer.real:
        text = f"{NAME} parked the {trial['word1']}."
        assert results(writer.entry(trial, sentences=[{"text": text}])) == ["stored"]
    set_state(study, "closed")
    copied = items_frame(make_vote(study, researcher))
    copy = studies.played(studies.made("substitutability", copied, researcher, panel=3), 3)
    standard = freeze(copy, researcher)
    assert leaks(standard, NAME) == []
    assert reproduces(unpacked(standard, tmp_path))
