"""A table of best-worst answers as numbers: which items were shown, and which were chosen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.codes import Codes, first_rows, joint_codes, word_codes
from wordjury.errors import InputError
from wordjury.items import Shape
from wordjury.tables.read.grid import line_list
from wordjury.tasks import judgments
from wordjury.tasks.bestworst.tuples import PLACES, SIZE
from wordjury.words import fold, normalise

NOBODY = ""
NEITHER = -1  # The place of a best or worst that was left empty.
_CHOSEN = ["best", "worst"]


def marks(places: Codes) -> NDArray[np.bool_]:
    """A row for each answer, true at the place that was chosen."""
    return np.arange(SIZE) == places[:, None]


@dataclass(frozen=True)
class Choices:
    """One answer a row. `best` and `worst` are places in its row of `shown`, or `NEITHER`."""

    shown: Codes
    best: Codes
    worst: Codes

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """For each item shown: 1 if best, -1 if worst, and 0 if neither or both."""
        return marks(self.best) - marks(self.worst).astype(float)

    @property
    def is_whole(self) -> NDArray[np.bool_]:
        """Whether each answer names two different items."""
        return (self.best != self.worst) & (np.minimum(self.best, self.worst) != NEITHER)

    @cached_property
    def tuples(self) -> Codes:
        """A number for each answer's four items, in whichever order."""
        codes = np.zeros(len(self.shown), np.intp)
        for column in np.sort(self.shown, axis=1).T:
            codes = joint_codes(codes, column)
        return codes

    def items_at(self, places: Codes) -> Codes:
        return self.shown[marks(places)]

    def where(self, kept: NDArray[np.bool_]) -> "Choices":
        return Choices(self.shown[kept], self.best[kept], self.worst[kept])


@dataclass(frozen=True)
class Answers:
    choices: Choices
    people: pd.Series  # Who gave each, or `NOBODY`. Its index is the file's line.
    items: pd.DataFrame  # The words, contexts and further columns of each number in `choices`.
    notes: list[str]


def read_answers(frame: pd.DataFrame, member: Shape, language: str | None) -> Answers:
    rows, notes = judgments.counted(frame), []
    if (skipped := rows[_CHOSEN].fillna("").eq("").all(axis=1)).any():
        notes.append(f"{line_list(rows.index[skipped])}: left out, since nothing was chosen")
        rows = rows[~skipped.to_numpy()]
    if rows.empty:
        raise InputError("there are no best-worst answers that count")
    people = rows.get("participant", pd.Series(NOBODY, rows.index)).fillna(NOBODY)
    members = _members(rows, member)
    person = pd.factorize(people)[0]
    whose = rows.filter(["standing"]).assign(participant=person)
    whose = whose.iloc[np.repeat(np.arange(len(rows)), SIZE)].reset_index(drop=True)
    codes = judgments.judged_items(members.assign(**whose), member, language)
    shown = codes.reshape(-1, SIZE)
    _require_different(shown, rows)
    best, worst = _chosen(rows)
    choices = Choices(shown, best, worst)
    trials = pd.Series(joint_codes(choices.tuples, person))
    replaced = trials.duplicated(keep="last").to_numpy() & (people != NOBODY).to_numpy()
    if replaced.any():
        where = line_list(rows.index[replaced])
        notes.append(f"{where}: the same person answered the tuple again later; the last counts")
    return Answers(choices.where(~replaced), people[~replaced], _items(members, codes), notes)


def _members(rows: pd.DataFrame, member: Shape) -> pd.DataFrame:
    """The four items of each answer in turn, one a row, with their own columns."""
    parts = []
    for place in PLACES:
        own = rows.filter(regex=f"^{place}_.").rename(columns=lambda name: name.partition("_")[2])
        bare = {name: rows[place] for name in member.words if name not in own}
        if "context" in rows and "context" not in own:  # All four share it.
            bare["context"] = rows["context"]
        parts.append(own.assign(**bare).reset_index(drop=True))
    members = pd.concat(parts).sort_index(kind="stable", ignore_index=True).astype("str").fillna("")
    first = member.columns(members)
    return members[[*first, *members.columns.difference(first, sort=False)]]


def _items(members: pd.DataFrame, codes: Codes) -> pd.DataFrame:
    """A further column stays if it has one value for each item."""
    rows = first_rows(codes)
    items = members.iloc[rows].reset_index(drop=True)
    further = members.columns[~members.columns.str.fullmatch(r"(word|context)[12]?")]
    varying = [name for name in further if (members[name] != items[name].array[codes]).any()]
    return items.drop(columns=varying)


def _require_different(shown: Codes, rows: pd.DataFrame) -> None:
    twice = (np.diff(np.sort(shown, axis=1), axis=1) == 0).any(axis=1)
    if twice.any():
        raise InputError("the tuple has the same item twice", line=rows.index[twice][0])


def _chosen(rows: pd.DataFrame) -> Codes:
    """The places of the items that `best` and `worst` name: as written, or else in any case."""
    columns = [*_CHOSEN, *PLACES]
    cells = pd.concat([rows[name] for name in columns], ignore_index=True)
    spellings, distinct = pd.factorize(cells, use_na_sentinel=False)
    places = np.full((len(_CHOSEN), len(rows)), NEITHER)
    for key in (fold, normalise):
        codes = word_codes(pd.Series(distinct), key)[0][spellings].reshape(len(columns), -1)
        for place in reversed(range(SIZE)):
            places[codes[: len(_CHOSEN)] == codes[len(_CHOSEN) + place]] = place
    for column, found in zip(_CHOSEN, places, strict=True):
        if (strays := rows[column][(found == NEITHER) & (rows[column].fillna("") != "")]).size:
            cause = f"the {column}, “{strays.iloc[0]}”, is none of the four items in its row"
            raise InputError(cause, line=strays.index[0])
    return places
