"""Multiple choice (Tóth, section 1): which of a few options means the same as the stimulus."""

import re
from typing import TYPE_CHECKING

from wordjury import fields
from wordjury.fields import Field, Layout, Spread, word
from wordjury.items import Shape
from wordjury.standards.base import ItemColumn, Measure, Options, StandardType

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from wordjury.spaces.lookup import Lookup
    from wordjury.standards import Standard
    from wordjury.standards.result import Measured

_WRONG = re.compile(r"option\d+")
_ANSWER = word("answer", "key correct correctanswer trueanswer solution label", "The right option.")
_OPTION = word("option", meaning="A wrong option.")
_ACCURACY = Measure(
    "accuracy",
    "Accuracy",
    "The proportion of questions where the nearest option is the key. Ties and unknown words earn "
    "chance.",
    interval="ci",
)


class Choice(StandardType):
    name = "choice"
    step = 3
    label = "Multiple choice"
    unit = "questions"
    shape = Shape(("stimulus", "answer"))
    layout = Layout(
        name,
        "multiple-choice questions",
        (fields.STIMULUS, _ANSWER),
        fields.MARKS,
        Spread(_OPTION, "options", ".*", rest=True, listed="options choices distractors"),
    )
    repeats = None  # Two questions may differ in their wrong options alone.
    comparable = False

    measures = (
        _ACCURACY,
        Measure("accuracy_covered", "Accuracy, covered", "Where the model has every word."),
        Measure("chance", "Chance", "What guessing would earn."),
    )
    ranking = _ACCURACY
    shown_columns = (
        ItemColumn("chosen", "The model's choice"),
        ItemColumn("accuracy", "Credit", 2),
    )

    def field(self, name: str) -> Field | None:
        return (
            word(name, meaning=_OPTION.meaning) if _WRONG.fullmatch(name) else super().field(name)
        )

    def scored_columns(self, table: "DataFrame") -> list[str]:
        return [*super().scored_columns(table), *_wrong_options(table)]

    def words(self, table: "DataFrame") -> list[str]:
        words = table[[*self.shape.words, *_wrong_options(table)]].fillna("")
        return [one for name in words for one in words[name].tolist() if one]

    def measure(self, standard: "Standard", lookup: "Lookup", options: Options) -> "Measured":
        from wordjury.standards.choice.scoring import measure_choice

        table = standard.table
        choices = table[["answer", *_wrong_options(table)]].fillna("")
        return measure_choice(self.scored_items(table), choices.to_numpy(dtype=object), lookup)

    def item_quality(self, per_item: "DataFrame") -> "Series":
        return per_item["accuracy"].where(per_item["covered"])


def _wrong_options(table: "DataFrame") -> list[str]:
    return [name for name in map(str, table) if _WRONG.fullmatch(name)]


TYPE = Choice()
