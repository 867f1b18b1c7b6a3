"""A researcher's changes to a study's items, and the ready-made checks among them."""

from typing import TYPE_CHECKING, Any

from survey.design import item_lists, presets, studies
from survey.design.item_lists import caseless_key, contents, item_keys, require_words
from survey.kinds import get_kind
from survey.models import Role, Study
from survey.models.item import EXPLANATION
from wordjury.errors import InputError
from wordjury.words import base_language
from wordjury_base import history

if TYPE_CHECKING:
    from pandas import DataFrame

_GONE = "the study no longer has that item"


def replace_items(study: Study, items: "DataFrame", user: Any, origin: str) -> None:
    studies.replace_items(study, items)
    history.record(user, study, f"Items from: {origin}.")


def add_items(study: Study, added: "DataFrame", user: Any) -> None:
    """Add items. Words that the study has already take the new role and keep their columns."""
    studies.edit_items(study, lambda items: _with_added(study, items, added))
    shape = get_kind(study.kind).shape
    for content, role in zip(contents(shape, added), added["role"], strict=True):
        history.record(user, study, f"Added “{shape.label(content)}” with the role “{role}”.")


def _with_added(study: Study, items: "DataFrame", added: "DataFrame") -> "DataFrame":
    from pandas import concat

    rows = {key: row for row, key in zip(items.index, _keys(study, items), strict=True)}
    keys = _keys(study, added)
    for key, role, expected in zip(keys, added["role"], added["expected"], strict=True):
        if key in rows:
            items.loc[rows[key], ["role", "expected"]] = [role, expected]
    if EXPLANATION in added:
        for key, explanation in zip(keys, added[EXPLANATION], strict=True):
            if key in rows and explanation:
                items.loc[rows[key], EXPLANATION] = explanation
    new = added.loc[[key not in rows for key in keys]]
    return concat([items, new], ignore_index=True).fillna("")


def remove_item(study: Study, key: str, user: Any) -> None:
    """By its key, because every change to the items numbers them afresh."""
    item = item_lists.listed_items(study).filter(key=key.replace("\0", "")).first()
    if item is None:
        raise InputError(_GONE)
    studies.edit_items(study, lambda items: _without(study, items, key))
    history.record(user, study, f"Removed “{get_kind(study.kind).shape.label(item.content)}”.")


def _without(study: Study, items: "DataFrame", key: str) -> "DataFrame":
    kept = items.loc[[other != key for other in _keys(study, items)]]
    if len(kept) == len(items):
        raise InputError(_GONE)
    return kept


def add_ready_made_checks(study: Study, user: Any) -> None:
    studies.edit_items(study, lambda items: with_ready_made_checks(study, items))
    history.record(user, study, "Added the ready-made checks.")


def with_ready_made_checks(study: Study, items: "DataFrame") -> "DataFrame":
    """The items and the language's checks, less any that the study asks in any letter case."""
    from pandas import concat

    kind, checks = get_kind(study.kind), presets.ready_made_checks(study.kind, study.language)
    require_words(kind, items)
    shape = kind.shape
    asked = {caseless_key(shape, content) for content in contents(shape, items)}
    checks = checks.loc[[caseless_key(shape, one) not in asked for one in contents(shape, checks)]]
    # Numbered on from the last line, so that messages still name the lines of the file.
    first = max(items.index, default=0) + 1
    checks.index = range(first, first + len(checks))
    return concat([items.astype(object), checks]).fillna("")


def with_translated_checks(study: Study, items: "DataFrame", earlier: str) -> "DataFrame":
    """The items, with the ready-made checks of an earlier language swapped for the study's."""
    if base_language(earlier) == base_language(study.language) or "role" not in items:
        return items
    ready_made = set(_keys(study, presets.ready_made_checks(study.kind, earlier)))
    rows = zip(items["role"], _keys(study, items), strict=True)
    kept = [role != Role.CHECK or key not in ready_made for role, key in rows]
    return items if all(kept) else with_ready_made_checks(study, items.loc[kept])


def translate_checks(study: Study, earlier: str, user: Any) -> None:
    items = item_lists.items_frame(study)
    translated = with_translated_checks(study, items, earlier)
    if translated is items:
        return
    studies.replace_items(study, translated)
    if presets.has_checks(study.kind, study.language):
        history.record(user, study, "Swapped the ready-made checks for the new language’s.")
    else:
        history.record(user, study, "Removed the ready-made checks: the new language has none.")


def _keys(study: Study, items: "DataFrame") -> list[str]:
    return item_keys(get_kind(study.kind).shape, items)
