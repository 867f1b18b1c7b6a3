"""Analogies (Mikolov and others 2013): a is to b as c is to d."""

from typing import TYPE_CHECKING

from wordjury import fields
from wordjury.fields import Layout, optional, word
from wordjury.items import Shape
from wordjury.standards.base import Export, ItemColumn, Measure, Options, StandardType

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from wordjury.figures import Chart
    from wordjury.spaces.lookup import Lookup
    from wordjury.spaces.model import Model
    from wordjury.standards import Standard
    from wordjury.standards.result import Measured
    from wordjury.stats.outcomes import Outcomes

_ALL_ANALOGIES = Measure(
    "accuracy_all",
    "Accuracy, all analogies",
    "The proportion of analogies where the word nearest to b − a + c is d. One with a word that "
    "the model lacks counts as wrong.",
    interval="ci_all",
)


class Analogies(StandardType):
    name = "analogies"
    step = 8
    label = "Analogies"
    unit = "analogies"
    shape = Shape(("a", "b", "c", "d"))
    layout = Layout(
        name,
        "analogies",
        (
            word("a", meaning="The first word of the example.", heading="a"),
            word("b", meaning="The second word of the example.", heading="b"),
            word("c", meaning="The word that is asked about.", heading="c"),
            word("d", meaning="The answer: it is to c as b is to a.", heading="d"),
        ),
        (
            optional("section", "text", "The relation that it tests."),
            fields.SIMULATED,
            fields.LANGUAGE,
        ),
    )
    repeats = None  # Two sections may share a question, as in Mikolov's own file.
    comparable = False

    measures = (
        Measure(
            "accuracy",
            "Accuracy",
            "On the analogies whose four words the model has, as gensim reports it.",
            interval="ci",
        ),
        _ALL_ANALOGIES,
    )
    ranking = _ALL_ANALOGIES
    ranks_vocabulary = True
    options = ()
    shown_columns = (
        ItemColumn("chosen", "The model's answer"),
        ItemColumn("accuracy_all", "Right", 0),
    )

    def exports(self) -> dict[str, Export]:
        return {"gensim-analogies.txt": Export("table", gensim_analogies)}

    def lacks(self, model: "Model") -> str | None:
        from wordjury.spaces.vectors import VectorModel

        encodes = model.takes_any_word and model.ranks
        return None if isinstance(model, VectorModel) or encodes else "has no vectors to add up"

    def measure(self, standard: "Standard", lookup: "Lookup", options: Options) -> "Measured":
        from wordjury.standards.analogies.scoring import measure_analogies

        return measure_analogies(standard.table.filter([*self.shape.words, "section"]), lookup)

    def outcomes_class(self) -> type["Outcomes"]:
        from wordjury.standards.analogies.scoring import AnalogyOutcomes

        return AnalogyOutcomes

    def result_chart(self) -> "Chart":
        from wordjury.standards.analogies.charts import SECTIONS

        return SECTIONS

    def item_quality(self, per_item: "DataFrame") -> "Series":
        return per_item["accuracy"]


def gensim_analogies(table: "DataFrame") -> str:
    """For `KeyedVectors.evaluate_word_analogies`. A phrase gets underscores."""
    lines, current = [], None
    for row in table.fillna("").to_dict("records"):
        section = row.get("section") or "all"
        if section != current:
            lines.append(f": {' '.join(section.split())}\n")
            current = section
        lines.append(" ".join("_".join(row[name].split()) for name in TYPE.shape.words) + "\n")
    return "".join(lines)


TYPE = Analogies()
