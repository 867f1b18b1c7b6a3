"""A writer who withdraws leaves the votes and the models that were made from their sentences."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from benchmarks import results as live
from benchmarks.freezing import freeze
from benchmarks.importing import import_standard
from benchmarks.kinds.sentences.substitutability import make_vote
from benchmarks.publishing import Publication
from survey.design import editing, item_lists, studies
from survey.kinds.sentences.models import Sentence
from survey.models import Item, Study
from survey.monitoring import exports, paying
from survey.participation import erasure, exclusion
from tests.survey.people import Person, make_study, results
from vectors import study_models
from vectors.models import StoredModel
from vectors.scoring import score
from wordjury.tables import Upload
from wordjury_base import jobs

pytestmark = pytest.mark.django_db

STAYS = {"car": "The car is red.", "van": "The van was full.", "bus": "One bus is late."}
LEAVES = {"car": "Zebedee  sold a car.", "van": "Zebedee sold a van.", "bus": "Zebedee hid a bus."}


def write(study, texts, **marks):
    writer = Person(study)
    for trial in writer.real:
        sentences = [{"text": texts[trial["word1"]], **marks}]
        assert results(writer.entry(trial, sentences=sentences, time_ms=0)) == ["stored"]
    return study.participants.latest("pk")


@pytest.fixture
def study(researcher):
    return make_study("sentences", 0, more=[{"word": word} for word in STAYS], owner=researcher)


@pytest.fixture
def leaver(study):
    write(study, STAYS)
    return write(study, LEAVES)


def copy_of(vote, user):
    """From its table of items, so that it does not know where they came from."""
    settings = {"slug": "copy", "title": "Copy", "language": "en"}
    return editing.create(vote.kind, item_lists.items_frame(vote), user, "a table", **settings)


def open_unwatched(vote):
    """A rehearsal's people are neither held nor waited for, however fast they are."""
    vote.rehearsal = True
    vote.save()
    studies.set_state(vote, "open")


def vote_yes(vote, count=None):
    voter = Person(vote)
    sent = [voter.entry(trial, vote="yes") for trial in voter.real[:count]]
    assert set(results(*sent)) == {"stored"}
    return voter


@pytest.mark.parametrize("deleted", [False, True])
def test_their_sentences_leave_a_running_vote_and_its_copy(study, leaver, researcher, deleted):
    vote = make_vote(study, researcher, checks=False)
    copy = copy_of(vote, researcher)
    open_unwatched(vote)
    vote_yes(vote)
    at_work = vote_yes(vote, 7)
    assert live.results(vote).statistics["sentences"] == 12
    if deleted:
        studies.delete_study(study)
    erasure.erase(leaver)

    assert not [item for item in Item.objects.all() if "Zebedee" in str(item.content)]
    assert vote.items.filter(role="real").count() == copy.items.filter(role="real").count() == 6
    assert "Zebedee" not in exports.responses_frame(vote).to_csv()
    results(*(at_work.entry(trial, vote="yes") for trial in at_work.real[7:]))
    at_work.answer([trial for trial in at_work.session["trials"] if trial["practice"]])
    assert at_work.call("finish")["state"] == "finished"
    found = live.results(Study.objects.get(pk=vote.pk)).statistics
    assert (found["sentences"], found["votes"]) == (6, 12)
    standard = freeze(vote, researcher)
    assert standard.table()["score"].tolist() == [1, 1, 1]
    assert "written the sentences were kept out" in Publication(standard).methods[0]


def test_a_voter_is_still_paid_for_erased_votes(study, leaver, researcher):
    vote = make_vote(study, researcher, checks=False)
    open_unwatched(vote)
    voter = Person(vote)
    theirs = [trial for trial in voter.real if "Zebedee" in trial["context"]]
    results(*(voter.entry(trial, vote="yes") for trial in theirs))
    erasure.erase(leaver)
    assert paying.part_pay_list(list(vote.participants.all()), Decimal(4)).endswith(",2.00")


@pytest.mark.parametrize("opened", [False, True])
def test_a_vote_that_loses_every_item_can_still_be_seen(study, researcher, signed_in, opened):
    only = write(study, LEAVES)
    vote = make_vote(study, researcher)
    if opened:
        open_unwatched(vote)
        vote_yes(vote, 3)
    erasure.erase(only)
    for page in ("survey_study_change", "survey_study_items", "benchmarks_results"):
        assert signed_in.get(reverse(f"admin:{page}", args=[vote.pk])).status_code == 200
    open_unwatched(vote)
    assert Person(vote).state == "full"


def test_a_writer_cannot_vote_on_the_sentences(study, researcher):
    writer = Person(study, person="a browser")
    writer.answer(writer.real[:1], sentences=[{"text": "A car, a van and a bus."}], time_ms=0)
    write(study, STAYS)
    vote = make_vote(study, researcher)
    studies.set_state(vote, "open")
    assert Person(vote, person="another browser").state == "working"
    assert Person(vote, person="a browser").state == "blocked"


def store(client, study):
    page = client.post(reverse("admin:vectors_study_model", args=[study.pk]), {"name": "Ours"})
    jobs.run_pending()
    return page


def test_a_model_is_made_again_without_them_or_later_writers(
    study, leaver, researcher, signed_in, django_capture_on_commit_callbacks
):
    store(signed_in, study)
    stored = StoredModel.objects.get()
    pairs = Upload("pairs.csv", b"word1,word2,score\ncar,van,3\ncar,bus,2\nvan,bus,1\n")
    standard = import_standard(pairs, name="Pairs", owner=researcher, language="en")
    result = score(stored, standard)
    assert stored.load().similarity("car", "van") == pytest.approx(4 / 6)
    later = write(study, {word: f"We like every {word}." for word in STAYS})
    soon = timezone.now() + timedelta(minutes=1)
    Sentence.objects.filter(trial__participant=later).update(answered_at=soon)

    erasure.erase(leaver)
    with django_capture_on_commit_callbacks(execute=True):
        assert [job.state for job in jobs.run_pending()] == ["done", "done"]
    assert StoredModel.objects.get().load().similarity("car", "van") == pytest.approx(1 / 3)
    assert not stored.path.exists()
    again = stored.evaluations.get()
    assert not again.outdated and again.score != result.score


def test_a_slow_worker_does_not_bring_back_somebody_who_withdrew_meanwhile(
    study, leaver, signed_in, monkeypatch
):
    second = write(study, {word: f"We like every {word}." for word in STAYS})
    store(signed_in, study)
    erasure.erase(leaver)
    model_of = study_models.model_of

    def overtaken(*arguments, **options):
        monkeypatch.setattr(study_models, "model_of", model_of)
        model = model_of(*arguments, **options)
        erasure.erase(second)
        jobs.run_pending()
        return model

    monkeypatch.setattr(study_models, "model_of", overtaken)
    jobs.run_pending()
    assert StoredModel.objects.get().load().similarity("car", "van") == pytest.approx(1 / 3)


def test_a_model_of_nobody_else_is_deleted(study, signed_in):
    only = write(study, LEAVES)
    store(signed_in, study)
    erasure.erase(only)
    assert [job.state for job in jobs.run_pending()] == ["done"]
    assert not StoredModel.objects.exists()


def test_storing_waits_for_flagged_people(study, researcher, signed_in):
    write(study, STAYS)
    paster = write(study, LEAVES, pasted=True)
    assert "1 flagged person is neither kept nor excluded" in store(signed_in, study).text
    assert not StoredModel.objects.exists()
    exclusion.exclude([paster], "pasted", user=researcher)
    store(signed_in, study)
    assert StoredModel.objects.get().recipe["sentences"] == 3


@pytest.mark.parametrize(
    ("kind", "field", "most"), [("association", "words", 3), ("sentences", "sentences", 2)]
)
def test_the_server_keeps_the_number_of_responses(kind, field, most):
    column = "word" if kind == "sentences" else "stimulus"
    person = Person(make_study(kind, 0, more=[{column: "cat"}]))
    typed = [{"text": f"cat {number}", "time_ms": 0} for number in range(most + 1)]
    sent = [person.entry(person.real[0], **{field: some}) for some in (typed, typed[:most])]
    assert results(*sent) == ["rejected", "stored"]
