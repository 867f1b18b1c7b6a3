"""A best-worst study keeps the researcher's list, and deals tuples made from it."""

import io
import re
from collections import Counter
from html import unescape

import pandas as pd
import pytest
from django.core.management import call_command
from django.urls import reverse
from rest_framework.test import APIClient

from benchmarks import results as study_results
from benchmarks.freezing import check_ready, freeze
from benchmarks.importing import import_standard
from benchmarks.publishing import Publication
from benchmarks.serializers import FreezeSerializer, ImportSerializer
from survey.design import editing, item_editing, item_lists, studies
from survey.models import Member, Study
from survey.monitoring import exports, flagging
from survey.simulation.rehearsal import rehearse
from tests.benchmarks.downloads import reproduces, unpacked
from tests.needs import ROOT
from tests.survey.people import Person, make_study, results
from wordjury.errors import InputError

pytestmark = pytest.mark.django_db

PAIRS = pd.DataFrame(
    {
        "word1": ["bank", "bank", *(f"left{n}" for n in range(10))],
        "word2": ["shore", "shore", *(f"right{n}" for n in range(10))],
        "context1": ["the river **bank**", "my **bank** shut", *[""] * 10],
        "english1": [f"english{n}" for n in range(12)],
        "pos": ["noun", "verb"] * 6,
        "source": "Ada’s notebook",
    }
)


def create(items=PAIRS, user=None, **fields):
    return editing.create("bestworst", items, user, "a test", **{"slug": "four"} | fields)


def roles(study):
    return Counter(study.items.values_list("role", flat=True))


def tuples(study):
    return set(study.items.values_list("key", flat=True))


def test_the_list_stays_the_researchers_and_tuples_follow_it(signed_in, researcher):
    study = create(user=researcher, seed=1)
    assert roles(study) == {"real": 24, "check": 6, "practice": 1}
    listed = item_lists.items_frame(study)
    assert listed.query("role == 'real'")[list(PAIRS)].equals(PAIRS)
    page = signed_in.get(reverse("admin:survey_study_items", args=[study.pk])).text
    assert "12 items" in page and "tuples of four" in page
    api = APIClient()
    api.force_authenticate(researcher)
    first = api.get(f"/api/v1/studies/{study.pk}/items/").json()["results"][0]
    assert (first["word1"], first["extra"]["pos"], first["counted"]) == ("bank", "noun", None)

    before = tuples(study)
    assert tuples(create(listed, slug="copy", seed=1)) == before
    assert tuples(editing.change_study(study, {"panel": 9}, researcher)) == before
    assert tuples(editing.change_study(study, {"seed": 2}, researcher)) != before
    item_editing.remove_item(study, study.members.first().key, researcher)
    assert roles(study)["real"] == 22 and len(item_lists.items_frame(study)) == len(listed) - 1
    studies.delete_study(study)
    assert set(Member.objects.values_list("study__slug", flat=True)) == {"copy"}


def test_too_few_items_are_refused():
    with pytest.raises(InputError, match="at least 4 items"):
        create(PAIRS[:3])


def test_an_own_question_needs_both_ends_and_sets_ready_made_checks_aside():
    with pytest.raises(InputError, match="both questions"):
        create(options={"most": "Which is funniest?"})
    study = create(options={"most": "Which is funniest?", "least": "Which is dullest?"})
    assert not roles(study)["check"]
    own = {"word1": "Choose this", "word2": "as the funniest", "role": "check", "expected": "most"}
    item_editing.add_items(study, pd.DataFrame([own]), None)
    assert study.items.get(role="check").content["item1_word1"] == "Choose this"
    assert (
        roles(editing.change_study(study, {"options": {"most": "", "least": ""}}, None))["check"]
        > 5
    )


def test_everybody_gets_a_tuple_with_the_anchor():
    study = create(PAIRS.assign(role=[*["real"] * 11, "anchor"]))
    assert "left9 – right9" in study.items.get(role="anchor").content.values()


def test_the_export_names_what_was_pressed_and_in_which_order_it_was_shown():
    person = Person(make_study("word-bestworst", 12))
    person.answer(person.real, best=2, worst=3)
    rows = exports.responses_frame(person.study).to_dict("records")
    assert len({row["displayed"] for row in rows}) > 5
    for trial, row in zip(person.real, rows, strict=True):
        shown = [option["word1"] for option in trial["options"]]
        assert [row[f"item{number}"] for number in row["displayed"].split("-")] == shown
        assert [row["best"], row["worst"]] == shown[1:3]


@pytest.mark.parametrize("worst", [1, 0, 5, None, "2", 2.5])
def test_the_worst_must_be_another_of_the_four(worst):
    person = Person(make_study("bestworst"))
    assert results(person.entry(person.real[0], best=1, worst=worst)) == ["rejected"]


def test_an_undone_answer_leaves_the_export_and_is_told_to_whoever_polls():
    person = Person(make_study("bestworst"))
    person.answer(person.real[:2])
    assert person.answer(person.real[1:2], revision=1, undo=True) == ["stored"]
    assert len(exports.responses_frame(person.study)) == 1
    polled = exports.response_page(person.study, after=1, limit=9).rows
    assert polled[["standing", "best"]].to_numpy().tolist() == [["undone", ""]]


def test_each_careless_manner_is_flagged_and_nobody_careful():
    items = pd.DataFrame({"word": [f"word{n}" for n in range(30)]})
    study = create(items, rehearsal=True, panel=15, seed=1)
    studies.set_state(study, "open")
    manners = rehearse(study, 15, careless=0.2).manners
    flagging.refresh_flags(study)
    flags = {manners[one.pseudonym]: set(one.flags) for one in study.participants.exclude(flags={})}
    assert flags.keys() == {"same", "hasty", "random"}
    assert "same_answer" in flags["same"] and "too_fast" in flags["hasty"]
    assert "low_agreement" in flags["random"]
    assert any("failed_checks" in raised for raised in flags.values())


def test_contexts_and_chosen_columns_travel_into_the_download(researcher, signed_in, tmp_path):
    study = create(user=researcher, rehearsal=True, panel=3)
    studies.set_state(study, "open")
    rehearse(study, 4)
    with pytest.raises(InputError, match="must be model or counts"):
        check_ready(study, method="dawid-skene")
    standard = freeze(study, researcher, method="counts")
    folder = unpacked(standard, tmp_path)
    table = pd.read_csv(folder / "standard.csv", keep_default_na=False)
    columns = ["word1", "word2", "context1", "english1", "pos"]
    assert sorted(table[columns].to_numpy().tolist()) == sorted(PAIRS[columns].to_numpy().tolist())
    assert table["score"].equals(table["counting"]) and set(table["times_shown"]) == {24}
    assert not any("Ada" in path.read_text() for path in folder.glob("*.csv"))
    assert reproduces(folder) and standard.statistics["unasked"] == 0
    assert "counting score" in (folder / "codebook.csv").read_text()
    again = signed_in.get(reverse("admin:benchmarks_freeze", args=[study.pk]))
    assert again.context["form"]["method"].value() == "counts"


def test_items_that_nobody_has_seen_are_counted_as_items():
    person = Person(make_study("bestworst", 10))
    person.answer(person.real[:1])
    found = study_results.results(Study.objects.get())
    assert "6 of the study's 10 items" in found.notes[-1]


def test_answers_that_name_nobody_can_be_imported(researcher, signed_in, tmp_path):
    answers = ROOT / "tests/cases/best-worst.tsv"
    standard = import_standard(answers, owner=researcher, holds="bestworst")
    assert (standard.kind, standard.size) == ("norms", 8)
    assert "6 best-worst answers to 3 tuples" in signed_in.get(standard.get_absolute_url()).text
    assert reproduces(unpacked(standard, tmp_path))


@pytest.mark.parametrize("serializer", [ImportSerializer, FreezeSerializer])
def test_the_api_takes_every_tasks_methods(serializer):
    assert {"dawid-skene", "counts"} <= serializer().fields["method"].choices.keys()


def test_the_command_tells_words_from_pairs(tmp_path):
    (tmp_path / "words.txt").write_text("rose\ntax\nsun\nmud\nwar\n")
    out = io.StringIO()
    call_command(
        "study", "create", "bestworst", str(tmp_path / "words.txt"), "--slug", "w", stdout=out
    )
    assert Study.objects.get().kind == "word-bestworst" and "with 5 items" in out.getvalue()


def test_new_study_takes_the_question_and_the_methods_quote_it(signed_in, researcher):
    sent = {"title": "Ours", "language": "en", "panel": 2, "share_size": 30, "rehearsal": "on"}
    sent |= {"text": "rose\ntax\nsun\nmud\nwar", "most": "Nicest?", "least": "Nastiest?"}
    page = f"{reverse('admin:survey_study_add')}?preset=bestworst-words"
    preview = signed_in.post(page, sent).text
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', preview)
    signed_in.post(page, {name: unescape(value) for name, value in hidden} | sent | {"save": "1"})
    study = Study.objects.get()
    studies.set_state(study, "open")
    rehearse(study, 2)
    [methods] = Publication(freeze(study, researcher)).methods
    assert "saw four words at a time, in random order, and answered “Nicest?” and then" in methods
    assert "5 items rest on 10 best-worst answers by 2 raters to 5 tuples" in methods
