"""A table of items to a study's items, and back."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet

from survey.kinds import get_kind
from survey.kinds.base import Kind, Words
from survey.models import Item, Member, Role, Study
from wordjury.errors import InputError
from wordjury.items import LONGEST_WORD, Content, Shape
from wordjury.words import fold, tidy

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_ITEMS = 200_000
LONGEST_CONTEXT = 2000
_ROLES = set(Role.values)
_MARKED = re.compile(r"\*\*[^*]+\*\*")


def read_items(kind: Kind, frame: "DataFrame", notes: list[str] | None = None) -> list[Item]:
    """A study's unsaved items, which must hold something to ask."""
    items = read_rows(kind, frame, notes)
    if not any(item.role == Role.REAL for item in items):
        raise InputError("there are no items, apart from checks, anchors and practice")
    return items


def read_rows(kind: Kind, frame: "DataFrame", notes: list[str] | None = None) -> list[Item]:
    """Nobody may judge an item twice, so a repeated one is kept once, and noted."""
    require_words(kind, frame)
    if len(frame) > MAX_ITEMS:
        raise InputError(f"a study takes at most {MAX_ITEMS:,} items")
    label = kind.shape.label
    notes = [] if notes is None else notes
    items: dict[str, Item] = {}
    in_any_case: dict[tuple[str, ...], Item] = {}
    rows = _records(frame.astype(object).where(frame.notna(), ""))
    for line, row in zip(frame.index, rows, strict=True):
        try:
            item = _item(kind, row)
            first = items.setdefault(item.key, item)
            if first.role != item.role:
                roles = f"as {first.role} and as {item.role}"
                raise InputError(f"“{label(item.content)}” is listed twice, {roles}")
        except InputError as error:
            raise InputError(error.cause, line=line) from None
        alike = in_any_case.setdefault(caseless_key(kind.shape, item.content), item)
        if first is not item:
            notes.append(
                f"line {line}: “{label(item.content)}” is repeated, and will be asked once"
            )
        elif alike is not item:
            notes.append(
                f"line {line}: “{label(item.content)}” and “{label(alike.content)}” "
                "differ only in letter case, and will be asked as two items"
            )
    return list(items.values())


def require_words(kind: Kind, frame: "DataFrame") -> None:
    if missing := [column for column in kind.shape.words if column not in frame]:
        raise InputError(f"the items need a column {missing[0]}")


def caseless_key(shape: Shape, content: Content) -> tuple[str, ...]:
    """Equal for items that differ only in letter case, which `Shape.key` tells apart."""
    words = [fold(content[column]) for column in shape.words]
    if not shape.ordered:
        words.sort()
    return (*words, *(fold(content[name]) for name in shape.contexts if content.get(name)))


def content_of(shape: Shape, words: Words) -> Content:
    contexts = shape.own_contexts or ("context",)
    return dict(zip((*shape.words, *contexts), words, strict=False))


def contents(shape: Shape, frame: "DataFrame") -> list[Content]:
    return _records(frame[shape.columns(frame)].fillna("").astype(str))


def _records(frame: "DataFrame") -> list[Any]:
    """As `to_dict("records")`, which takes several times as long."""
    names = list(frame.columns)
    return [dict(zip(names, row, strict=True)) for row in frame.to_numpy(object).tolist()]


def item_keys(shape: Shape, frame: "DataFrame") -> list[str]:
    return [shape.key(content) for content in contents(shape, frame)]


def contents_frame(shape: Shape, contents: Iterable[Content]) -> "DataFrame":
    """A column for each word, and for each context that any item has."""
    from pandas import DataFrame

    frame = DataFrame(list(contents))
    return frame.reindex(columns=shape.columns(frame)).astype("str").fillna("")


def _item(kind: Kind, row: dict[Any, Any]) -> Item:
    content = {column: _word(row.pop(column), column) for column in kind.shape.words}
    for column in kind.shape.contexts:
        if len(context := tidy(str(row.pop(column, "")))) > LONGEST_CONTEXT:
            raise InputError(f"{column} can have at most {LONGEST_CONTEXT:,} characters")
        if context:
            content[column] = context
    if kind.needs_context and not _MARKED.search(content.get("context", "")):
        raise InputError("each item needs a context with its word marked, as in: the **bank** shut")
    expected = tidy(str(row.pop("expected", "")))
    role = fold(str(row.pop("role", ""))) or (Role.CHECK if expected else Role.REAL)
    if role not in _ROLES:
        raise InputError(f"the role must be real, anchor, check or practice, not “{role}”")
    if role == Role.CHECK and not expected:
        raise InputError("an attention check needs its answer, in the column expected")
    is_judged = expected and role in (Role.CHECK, Role.PRACTICE)
    expected = _word(kind.read_expected(expected), "expected") if is_judged else ""
    extra = {str(name): _plain(value) for name, value in row.items() if value != ""}
    key = kind.shape.key(content)
    return Item(content=content, key=key, role=str(role), expected=expected, extra=extra)


def _word(value: Any, column: str) -> str:
    if not 0 < len(word := tidy(str(value))) <= LONGEST_WORD:
        raise InputError(f"{column} must have 1 to {LONGEST_WORD} characters")
    return word


def _plain(value: Any) -> str:
    """Further columns travel as text, so that they come out as they went in."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def listed_items(study: Study) -> "QuerySet[Item] | QuerySet[Member]":
    """The researcher's own list, with any practice that Wordjury added."""
    return study.members.all() if get_kind(study.kind).composes else study.items.all()


def items_frame(study: Study) -> "DataFrame":
    """The items as the researcher gave them, ready for another study."""
    from pandas import DataFrame, concat

    given = listed_items(study).exclude(automatic=True, role=Role.PRACTICE).order_by("pk")
    columns = ["content", "role", "expected", "automatic", "extra"]
    frame = DataFrame(list(given.values_list(*columns)), columns=columns)
    frame.loc[frame["automatic"], "role"] = Role.REAL.value
    words = contents_frame(get_kind(study.kind).shape, frame["content"])
    extra = DataFrame(frame["extra"].tolist(), dtype="str").sort_index(axis=1).fillna("")
    return concat([words, frame[["role", "expected"]], extra], axis=1)
