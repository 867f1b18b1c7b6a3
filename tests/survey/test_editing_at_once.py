"""A change to a draft's items is worked out without the lock, and loses nobody else's."""

import pytest

from survey.design import editing, item_editing, item_lists, studies
from survey.models import Study
from tests.survey.people import Person, make_study
from wordjury.errors import InputError

pytestmark = pytest.mark.django_db


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen after the next change has read the items, and before it is stored."""
    arrange = studies.arrange

    def let_in(other):
        def interrupted(study, items):
            monkeypatch.setattr(studies, "arrange", arrange)
            other()
            return arrange(study, items)

        monkeypatch.setattr(studies, "arrange", interrupted)

    return let_in


def keys(study):
    return list(study.items.filter(role="real").order_by("pk").values_list("key", flat=True))


def test_two_removals_both_hold(meanwhile):
    first, second, third = keys(study := make_study())
    meanwhile(lambda: item_editing.remove_item(study, second, None))
    item_editing.remove_item(study, first, None)
    assert keys(study) == [third]


def test_an_item_is_removed_only_once(meanwhile):
    first, *rest = keys(study := make_study())
    meanwhile(lambda: item_editing.remove_item(study, first, None))
    with pytest.raises(InputError, match="no longer has"):
        item_editing.remove_item(study, first, None)
    assert keys(study) == rest


def test_a_setting_that_changed_meanwhile_is_obeyed(meanwhile):
    study = make_study(state="draft")
    assert study.items.filter(role="practice").exists()
    finnish = {"language": "fi", "page_language": ""}
    meanwhile(lambda: editing.change_study(Study.objects.get(pk=study.pk), finnish, None))
    item_editing.remove_item(study, keys(study)[0], None)
    assert not study.items.filter(role="practice").exists()


@pytest.mark.parametrize("whole", [False, True], ids=["one item", "all items"])
def test_a_setting_that_changed_after_the_study_was_loaded_is_obeyed(whole):
    study = make_study(state="draft")
    finnish = {"language": "fi", "page_language": ""}
    editing.change_study(Study.objects.get(pk=study.pk), finnish, None)
    if whole:
        item_editing.replace_items(study, item_lists.items_frame(study), None, "a file")
    else:
        item_editing.remove_item(study, keys(study)[0], None)
    assert not study.items.filter(role="practice").exists()


def test_adding_the_ready_made_checks_does_not_bring_back_a_removed_item(meanwhile):
    first, *others = keys(study := make_study(state="draft"))
    meanwhile(lambda: item_editing.remove_item(Study.objects.get(pk=study.pk), first, None))
    item_editing.add_ready_made_checks(study, None)
    assert keys(study) == others
    assert study.items.filter(role="check").exists()


def test_somebody_who_joined_meanwhile_keeps_their_items(meanwhile):
    before = keys(study := make_study())
    meanwhile(lambda: Person(study))
    with pytest.raises(InputError, match="people have joined"):
        item_editing.remove_item(study, before[0], None)
    assert keys(study) == before
