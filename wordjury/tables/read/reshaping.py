"""Known layouts whose rows are not yet one item or one judgment each."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from wordjury.errors import InputError
from wordjury.fields import Kinds
from wordjury.reading import Reading
from wordjury.tables import limits
from wordjury.tables.read import names, values
from wordjury.tables.read.columns import Cells, Headed
from wordjury.tables.read.grid import Column, Grid, listed
from wordjury.tables.read.uses import Use, read_uses
from wordjury.words import tidy

_PAIR = ("word1", "word2")
_NUMBERED = re.compile(r"^(.+?)[-_. ]?([0-9]{1,4})$")
_DASH = re.compile(" [-–—] ")
_BETWEEN_WORDS = (_DASH, *map(re.compile, (r"\s*[,;:/|–—]\s*| vs\.? ", "_", "-")))


def person_rows(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """A row is a person, and a header names an item: `cat - dog`, or `How alike? [cat - dog]`."""
    return _melted(cells, {one: one.header for one in cells.columns}, kinds, reading)


def captioned_person_rows(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """The same, with the items in a second row of headers, if it is still there."""
    if not any(names.key(one.cells.text(0)) == one.key for one in cells.columns if one.aside):
        return person_rows(cells, kinds, reading)
    if len(cells.lines) == 1:
        raise InputError("the table has a header and no rows")
    body = cells.take(np.arange(1, len(cells.lines)))
    pairs = zip(body.columns, cells.columns, strict=True)
    return _melted(body, {one: whole.cells.text(0) for one, whole in pairs}, kinds, reading)


def _melted(cells: Cells, captions: dict[Headed, str], kinds: Kinds, reading: Reading) -> Cells:
    """One row for each person and item, and a column of answers for each question."""
    kind = next((one for one in kinds if any(field.person for field in one.required)), None)
    if kind is None or _names_the_words(cells, kinds):
        return cells
    person = next(field for field in kind.required if field.person)
    chosen = (reading.get("columns") or {}).get(person.name)
    named = (one for key in names.keys(person) for one in cells.columns if one.key == key)
    who = cells.column(chosen) if chosen else next(named, None)
    asked: dict[str, list[tuple[list[str], Headed]]] = {}
    for column, caption in captions.items():
        question, words = _item(caption, len(kind.words))
        plain_word = len(words) == 1 and not question  # Any header could be one.
        if plain_word and (column.is_described or not reading.get("layout")):
            continue
        if words and column is not who and not column.aside:
            asked.setdefault(question, []).append((words, column))
    if not asked:
        return cells
    items = [(question, *item) for question, found in asked.items() for item in found]
    limits.check_shape(len(items) * len(cells.lines), len(asked) + 3)
    people = who.cells.tolist() if who else [f"line {line}" for line in cells.lines]
    table = {who.label if who else person.name: np.repeat(people, len(items)).tolist()}
    for place, field in enumerate(kind.words):
        table[field.name] = [words[place] for _, words, _ in items] * len(people)
    answers = np.array([column.cells.tolist() for *_, column in items], object).T
    for question in asked:
        own = np.array([one == question for one, *_ in items])
        header = kind.columns[-1] if len(asked) == 1 else question or "no question"
        table[header] = np.where(own, answers, "").ravel().tolist()
    used = {who, *(column for *_, column in items)}
    if unused := [one.label for one in cells.columns if one not in used and not one.aside]:
        cells.notes.append(f"a row is a person, and these columns name no item: {listed(unused)}")
    grid = Grid(list(map(Column.of, table.values())), np.repeat(cells.lines, len(items)))
    shown = np.flatnonzero(answers.ravel() != "")  # Few people are asked everything.
    if not len(shown):
        raise InputError("nobody has answered")
    return Cells.of(grid.take(shown), list(table), cells.notes)


def _item(caption: str, count: int) -> tuple[str, list[str]]:
    """The question, and the item's words if there are `count` of them."""
    if bracketed := re.fullmatch(r"(.*?)\s*\[(.+)\]", caption, re.DOTALL):
        question, item = bracketed.groups()
    else:
        parts = _DASH.split(caption)
        asks = len(parts) > 1 and parts[0].endswith(("?", ":", "."))
        start = max(len(parts) - count, 1 if asks else 0)
        question, item = " - ".join(parts[:start]), " - ".join(parts[start:])
    # Alone, `Your age` and `start_time` are no pairs.
    words = _split(item, _BETWEEN_WORDS if question else (_DASH, re.compile("[-–—/]")), count)
    return question, [] if "?" in item else words


def _split(text: str, signs: tuple[re.Pattern[str], ...], count: int) -> list[str]:
    if count == 1:
        return [text] if text else []
    splits = (sign.split(text) for sign in signs)
    return next((parts for parts in splits if len(parts) == count and all(parts)), [])


def _names_the_words(cells: Cells, kinds: Kinds) -> bool:
    keys = {column.key for column in cells.columns if not column.aside}
    return any(all(keys.intersection(names.keys(one)) for one in kind.words) for kind in kinds)


def split_pairs(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """The column `pair` holds both words, as in `cat,dog`."""
    column = next((one for one in cells.columns if re.fullmatch("(word)?pairs?", one.key)), None)
    if not column or column.is_numeric or _names_the_words(cells, kinds):
        return cells
    pairs = [
        _split(text, (*_BETWEEN_WORDS, re.compile(" ")), 2)
        for text in column.cells.texts.to_pylist()
    ]
    if 2 * sum(map(bool, pairs)) <= len(pairs):
        return cells
    single = np.array([not pair for pair in pairs])
    values.refuse(column.cells, cells.lines, single, "the pair {} is not two words")
    words = {
        f"word{place}": column.cells.with_texts(texts)
        for place, texts in enumerate(zip(*pairs, strict=True), 1)
    }
    return _extended(cells, words)


def stacked(**renamed: str) -> Callable[[Cells, Kinds, Reading], Cells]:
    """A row holds two items, in columns such as `sim1` and `sim2`, which get the new names."""

    def reshape(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
        table = {name: [cells.column(name)] * 2 for name in _PAIR}
        for stem, name in renamed.items():
            if cells.find(f"{stem}1"):
                table[name] = [cells.column(f"{stem}{place}") for place in (1, 2)]
        grid = Grid(list(map(_interleaved, table.values())), np.repeat(cells.lines, 2))
        return Cells.of(grid, list(table), cells.notes)

    return reshape


def in_sections(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """A row such as `: family` names the section of the rows below it."""
    first, *others = cells.columns
    opens = first.cells.where(pc.match_substring_regex(first.cells.texts, "^:( |$)"))
    if opens.all():
        raise InputError("the table has sections and no rows")
    titles = [
        tidy(" ".join(one.cells.text(row) for one in (first, *others))[1:])
        for row in np.flatnonzero(opens).tolist()
    ]
    sections = np.array(["", *titles], dtype=object)[np.cumsum(opens)]
    cells = _extended(cells, {"section": Column.of(sections.tolist())}).take(~opens)
    return replace(cells, columns=[one for one in cells.columns if one.header or not one.is_empty])


def numbered_items(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """A row holds several items, if questions and answers are numbered alike: `cue3`, `answer3`."""
    groups: dict[str, dict[int, Headed]] = {}
    for column in cells.columns:
        if (numbered := _NUMBERED.fullmatch(column.label)) and not column.aside:
            groups.setdefault(numbered[1], {})[int(numbered[2])] = column
    numbers = sorted({number for group in groups.values() for number in group})
    whole = {stem: group for stem, group in groups.items() if len(group) == len(numbers) > 1}
    sides = {group[numbers[0]].may_answer for group in whole.values()}
    if len(sides) < 2 or _names_the_words(cells, kinds):
        return cells
    limits.check_shape(len(cells.lines) * len(numbers), len(whole))
    merged = {column for group in whole.values() for column in group.values()}
    rows = np.repeat(np.arange(len(cells.lines)), len(numbers))
    long = replace(cells, columns=[one for one in cells.columns if one not in merged]).take(rows)
    asked = np.zeros(len(rows), bool)
    for stem, group in whole.items():
        first, joined = group[numbers[0]], _interleaved([group[number] for number in numbers])
        header = _NUMBERED.sub(r"\1", first.header)
        long.columns.append(replace(first, header=header, label=stem, cells=joined))
        if not first.may_answer:
            asked |= ~joined.blank
    if not asked.any():
        return cells
    long.columns.sort(key=lambda column: column.place)
    long.notes.append(f"each row holds up to {len(numbers)} items, in {listed(list(whole))}")
    return long.take(asked)  # The last row of a batch often has fewer.


def _interleaved(columns: list[Headed]) -> Column:
    """The first row's cells, then the second row's, and so on."""
    cells = np.array([column.cells.tolist() for column in columns], object)
    return Column.of(cells.T.ravel().tolist())


def with_uses(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """Two identifiers become their lemmas and sentences, if the uses are given."""
    if (source := reading.get("uses")) is None:
        cells.notes.append("the items are the uses' identifiers; --uses gives their sentences")
        identifiers = (cells.column(f"identifier{place}").cells for place in (1, 2))
        return _extended(cells, dict(zip(_PAIR, identifiers, strict=True)))
    uses = read_uses(source, reading)
    added = {}
    for place in (1, 2):
        column = cells.column(f"identifier{place}").cells
        identifiers = column.texts.to_pylist()
        unknown = np.array([one not in uses for one in identifiers])
        values.refuse(column, cells.lines, unknown, "the use {} is not in the file of uses")
        for name in Use._fields:
            texts = [getattr(uses[one], name) for one in identifiers]
            if name != "grouping" or any(texts):
                added[f"{name}{place}"] = column.with_texts(texts)
    return _extended(cells, added)


def two_uses(cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
    """One word with two contexts is a pair of its uses."""
    word = next((one for one in cells.columns if one.key in ("word", "lemma", "target")), None)
    if word is None or cells.find("word2"):
        return cells
    paired = _extended(cells, dict.fromkeys(_PAIR, word.cells))
    return replace(paired, columns=[one for one in paired.columns if one is not word])


def _extended(cells: Cells, added: dict[str, Column]) -> Cells:
    places = enumerate(added.items(), cells.columns[-1].place + 1)
    new = [Headed(place, name, name, column) for place, (name, column) in places]
    return replace(cells, columns=[*cells.columns, *new])
