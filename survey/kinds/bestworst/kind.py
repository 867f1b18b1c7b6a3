"""Best-worst: of four words or pairs, choose the most and then the least."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from django import forms

from survey import entries
from survey.kinds.base import (
    OWN_INSTRUCTIONS,
    Entry,
    Kind,
    Options,
    Preset,
    Reply,
    Words,
    shown_content,
)
from survey.kinds.bestworst.models import BestWorstChoice
from survey.kinds.obvious_pairs import pair_checks
from survey.languages import LANGUAGES, by_language, items_by_language
from survey.models import Item, Role, Study
from wordjury.errors import InputError
from wordjury.items import Content, orders
from wordjury.tasks.bestworst.task import TASK, WORD_TASK
from wordjury.tasks.bestworst.tuples import PLACES, SIZE, member_at
from wordjury.words import fold

if TYPE_CHECKING:
    from survey.simulation.persona import Persona
    from wordjury.tasks.record import Record

_ENDS = {"best": "best", "most": "best", "worst": "worst", "least": "worst"}
# Model-written.
_CONCRETE = items_by_language("checks: concrete", "hammer; banana; chair")
_ABSTRACT = items_by_language("checks: abstract", "irony; destiny; possibility")


class Settings(forms.Form):
    most = forms.CharField(
        label="Question for the most",
        initial="",
        max_length=300,
        required=False,
        help_text="Such as “Which word is the most pleasant?” Without one, pairs are judged on "
        "similarity of meaning, and words on concreteness.",
    )
    least = forms.CharField(
        label="Question for the least",
        initial="",
        max_length=300,
        required=False,
        help_text="Such as “Which word is the least pleasant?”",
    )

    def clean(self) -> None:
        empty = [name for name in ("most", "least") if self.cleaned_data.get(name) == ""]
        if len(empty) == 1:
            self.add_error(empty[0], "Give both questions, or neither.")


class BestWorst(Kind):
    name = "bestworst"
    label = "Best-worst, of pairs"
    task = TASK
    stage = "Best-worst"
    step = 5
    settings_form = Settings
    first_settings = ("most", "least")
    answer_model = BestWorstChoice
    paper_panel = 5
    share_size = 60
    least_seconds = 0.6
    presets = {
        "bestworst": Preset(
            "Best-worst, of pairs",
            "Of four pairs, people choose the most and the least similar in meaning, "
            "or answer your own question.",
        )
    }
    titles = by_language("title", "The most and the least")
    practice = items_by_language(
        "practice",
        "sofa / couch; river / lake; bread / knife; pencil / cloud",
    )
    practice_trials = SIZE
    unit = "tuple"
    expected_help = (
        "best or worst. It is shown among three checks with the other answer; "
        "where there are fewer, among ordinary items."
    )
    derived_columns = ("best", "worst", "displayed")
    usual_question = "the most and then the least similar in meaning"
    members = "word pairs"

    def read(self, entry: Entry) -> Reply:
        time_ms, undone = entries.milliseconds(entry.get("time_ms")), entry.get("undo") is True
        best = worst = 0
        if not undone:
            best, worst = (entries.whole(entry.get(end), end, SIZE) for end in ("best", "worst"))
            if best == worst or 0 in (best, worst):
                raise entries.Rejected(f"best and worst must be two positions from 1 to {SIZE}")
        row = {"time_ms": time_ms, "best_position": best, "worst_position": worst}
        return Reply([row], undone=undone)

    def read_expected(self, text: str) -> str:
        if fold(text) not in _ENDS:
            raise InputError(f"the expected choice must be best or worst, not “{text}”")
        return _ENDS[fold(text)]

    def seconds_per_trial(self, options: Options) -> float:
        return 9.0

    def checks(self, language: str) -> dict[Words, str]:
        return pair_checks(language, alike="best", unrelated="worst")

    def compose(self, study: Study, listed: list[Item]) -> list[Item]:
        from survey.kinds.bestworst.composing import Composer

        if study.options["most"]:
            listed = [item for item in listed if not self._is_ready_made_check(item)]
        return Composer(self.task, listed, study.seed).tuples()

    def _is_ready_made_check(self, item: Item) -> bool:
        if item.role != Role.CHECK:
            return False
        words = tuple(item.content[name] for name in self.shape.words)
        return any(self.checks(one).get(words) == item.expected for one in LANGUAGES)

    def composition_note(self, study: Study) -> str:
        note = (
            "People see them in tuples of four, twice as many as the items, with each item in "
            "eight. The number of people per item holds for each tuple."
        )
        if study.options["most"]:
            note += " Ready-made checks do not fit your own question, so they are not asked."
        return note

    def shown(self, content: Content, arrangement: int) -> dict[str, Any]:
        members = (member_at(content, PLACES[place]) for place in orders(SIZE)[arrangement])
        return {"options": [shown_content(self.shape, member, 0) for member in members]}

    def derive(self, columns: Mapping[str, Any]) -> dict[str, Any]:
        import numpy as np
        import pandas as pd

        arrangements = np.asarray(columns["arrangement"], dtype=int)
        rows = np.arange(len(arrangements))
        labels = pd.concat([pd.Series(columns[place], dtype="str") for place in PLACES]).array
        told = ["-".join(str(place + 1) for place in order) for order in orders(SIZE)]
        derived = {"displayed": pd.array(told, dtype="str").take(arrangements)}
        for end in ("best", "worst"):
            positions = np.asarray(columns[f"{end}_position"], dtype=int)
            places = np.array(orders(SIZE))[arrangements, positions - 1]
            chosen = np.where(positions > 0, places * len(rows) + rows, -1)
            derived[end] = labels.take(chosen, allow_fill=True, fill_value="")
        return derived

    def procedure(self, record: "Record") -> Iterator[str]:
        asked = f"chose {self.usual_question}"
        if record.options["most"]:
            asked = f"answered “{record.options['most']}” and then “{record.options['least']}”"
        yield (
            f"In a browser, participants saw four {self.members} at a time, in random order, and "
            f"{asked}. The tuples were drawn so that each item was in equally many, and no two "
            "items were together more often than needed."
        )
        if record.instructions:
            yield f"Participants followed {OWN_INSTRUCTIONS}."

    def simulate(self, trials: list[Entry], persona: "Persona") -> list[dict[str, Any]]:
        return [_choose(trial, persona) | {"time_ms": persona.time(6000)} for trial in trials]


class WordBestWorst(BestWorst):
    name = "word-bestworst"
    variant_of = "bestworst"
    label = "Best-worst, of words"
    task = WORD_TASK
    presets = {
        "bestworst-words": Preset(
            "Best-worst, of words",
            "Of four words, people choose the most and the least concrete, "
            "or answer your own question.",
        )
    }
    practice = items_by_language("practice", "teapot; journey; music; wisdom")
    usual_question = "the most and then the least concrete"
    members = "words"

    def seconds_per_trial(self, options: Options) -> float:
        return 6.0

    def checks(self, language: str) -> dict[Words, str]:
        checks = dict.fromkeys(_CONCRETE.get(language, ()), "best")
        return checks | dict.fromkeys(_ABSTRACT.get(language, ()), "worst")


def _choose(trial: Entry, persona: "Persona") -> dict[str, int]:
    positions = list(range(1, SIZE + 1))
    if persona.manner == "same":
        best = persona.habit(positions)
        return {"best": best, "worst": best % SIZE + 1}
    if persona.careless:
        persona.random.shuffle(positions)
    else:
        felt = [persona.random.gauss(_truth(option, persona), 0.5) for option in trial["options"]]
        positions.sort(key=lambda position: felt[position - 1])
    return {"best": positions[-1], "worst": positions[0]}


def _truth(option: Entry, persona: "Persona") -> float:
    """From 0 to 4, but for checks."""
    known = persona.known(option)
    if known is None:
        return persona.truth(option).uniform(0, 4)
    return {"best": 7.0, "worst": -3.0}.get(known) or float(known)


KIND = BestWorst()
VARIANTS = (WordBestWorst(),)
