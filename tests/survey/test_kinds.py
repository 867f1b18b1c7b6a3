"""What every kind of study must do."""

import pytest

from survey.design import item_lists, studies
from survey.design.presets import all_presets
from survey.kinds import all_kinds, get_kind
from survey.languages import LANGUAGES
from survey.monitoring import exports
from survey.simulation.rehearsal import rehearse
from tests.survey.people import Person, make_study, post, results
from wordjury.errors import InputError

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("kind", all_kinds())]


def test_a_share_ends_with_a_code_only_after_its_last_answer(kind):
    person = Person(make_study(kind, code_finished="PAID"))
    *most, last = person.session["trials"]
    assert most[0]["practice"] and set(person.answer(most)) == {"stored"}
    early = post("finish", token=person.token)
    assert early.status_code == 409 and b"PAID" not in early.content
    assert early.json()["trials"] == [last]
    person.answer([last])
    assert person.call("finish")["completion"]["code"] == "PAID"


def test_a_resend_is_a_duplicate(kind):
    person = Person(make_study(kind, 1))
    entry = person.entry(person.real[0])
    assert results(entry, entry) + results(entry) == ["stored", "duplicate", "duplicate"]
    assert exports.responses_frame(person.study)["counted"].tolist() == [True]


def test_a_bad_entry_does_not_block_the_rest(kind):
    person, other = Person(study := make_study(kind)), Person(study)
    good = person.entry(person.real[0])
    bad = [7, {}, good | {"time_ms": "soon"}, good | {"trial": 10**30}, good | {"token": "x" * 40}]
    bad += [person.entry(other.real[0]), good | {"revision": -1}, good | {"trial": [1]}]
    assert results(*bad, good) == ["rejected"] * len(bad) + ["stored"]


def test_a_rehearsal_fills_every_panel_and_exports_what_was_acknowledged(kind):
    study = make_study(kind, 60, panel=3, share_size=25, rehearsal=True)
    played = rehearse(study, 20, careless=0.2, at_once=4)
    frame = exports.responses_frame(study)
    assert len(frame) == played.acknowledged and frame["simulated"].all()
    quota = frame[frame["counted"] & frame["panel"].notna()]
    people = quota.groupby(list(get_kind(kind).trial_shape.words))["participant"].nunique()
    assert set(people) == {3} and len(people) == study.items.filter(role="real").count()


def test_a_real_study_takes_no_simulated_people(kind):
    with pytest.raises(InputError, match="only a rehearsal"):
        rehearse(make_study(kind), 1)


def test_an_empty_export_has_the_columns_of_a_full_one(kind):
    study = make_study(kind)
    empty = exports.responses_frame(study), exports.participants_frame(study)
    Person(study).work()
    full = exports.responses_frame(study), exports.participants_frame(study)
    assert [list(table) for table in empty] == [list(table) for table in full]
    assert full[1]["shares_finished"].tolist() == [1]


def test_items_are_fixed_once_somebody_joined_and_go_with_the_study(kind):
    Person(study := make_study(kind)).work()
    with pytest.raises(InputError, match="cannot change"):
        studies.replace_items(study, item_lists.items_frame(study))
    studies.delete_study(study)
    assert not get_kind(kind).answer_model.objects.exists()


def test_a_style_sheet_of_its_name_is_linked(kind, client, settings, tmp_path):
    link, name = make_study(kind).get_absolute_url(), f"participant/{get_kind(kind).family}.css"
    (tmp_path / "participant").mkdir()
    settings.STATICFILES_DIRS = [tmp_path]
    assert name not in client.get(link).text
    (tmp_path / name).touch()
    assert name in client.get(link).text


def test_its_checks_practice_and_presets_fit_its_shape(kind):
    declared = get_kind(kind)
    for language in LANGUAGES:
        checks = declared.checks(language)
        assert all(map(declared.read_expected, checks.values()))
        listed = [*checks, *declared.practice.get(language, [])]
        parts = len(declared.shape.words) + (1 if declared.needs_context else 0)
    assert all(len(words) == parts for words in listed)
    for name, preset in declared.presets.items():
        assert all_presets()[name] == (declared, preset) and declared.titles[preset.language]
