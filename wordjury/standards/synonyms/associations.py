"""Associations: what people say for a cue, and how many of them, which a model should follow."""

from dataclasses import replace
from typing import TYPE_CHECKING

from wordjury import fields
from wordjury.errors import InputError
from wordjury.fields import Field, Layout, figure, word
from wordjury.items import Shape
from wordjury.standards.base import Export, Measure, Options, Tables
from wordjury.standards.synonyms.retrieval import Retrieval

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart
    from wordjury.spaces.lookup import Lookup
    from wordjury.standards import Standard
    from wordjury.standards.comparison import Comparison
    from wordjury.standards.result import Measured
    from wordjury.stats.outcomes import Outcomes

_RESPONSE = word("response", "associate association", "A word that people gave for it.")
_STRENGTH = Field(
    "strength",
    "number",
    "fsg r1strength r123strength count frequency",
    meaning="The proportion of the stimulus's participants who gave the response.",
)
_ALL_CUES = Measure(
    "ndcg_all",
    "nDCG, all stimuli",
    "nDCG at 100 with each response's strength as its gain, on one list of candidates for every "
    "model. A stimulus that the model lacks scores 0, a response that it lacks still counts, and a "
    "wrong candidate that it lacks takes a random place.",
    interval="ci_all",
)


class Associations(Retrieval):
    name = "associations"
    step = 3
    label = "Associations"
    unit = "associations"
    shape = Shape(("stimulus", "response"))
    layout = Layout(
        name,
        "association strengths",
        (replace(fields.STIMULUS, aliases="cue"), _RESPONSE, _STRENGTH),
        (
            *fields.MARKS,
            figure("people", "How many people met the stimulus.", "Out of"),
        ),
    )
    # In a file, `count` may be the strength itself.
    further_columns = (figure("count", "How many people gave it.", "People"),)
    repeats = "are added up"

    measures = (
        Measure(
            "ndcg",
            "nDCG",
            "The same on the listed candidates that the model has, and without what it lacks.",
            interval="ci",
        ),
        _ALL_CUES,
        Measure(
            "mrr",
            "Reciprocal rank",
            "The mean of one over the rank of the strongest response, where the model has it.",
        ),
        Measure("mrr_all", "Reciprocal rank, all stimuli"),
        Measure("r_max", "R_max", "The proportion of the responses that the model can retrieve."),
    )
    ranking = _ALL_CUES
    difference_note = "Before and after are the strengths."

    def from_file(self, table: "DataFrame", has_header: bool) -> tuple["DataFrame", list[str]]:
        if (negative := table["strength"] < 0).any():
            raise InputError("a strength cannot be negative", line=table.index[negative][0])
        notes = []
        if unsaid := int((table["strength"] == 0).sum()):
            table = table[table["strength"] > 0]
            notes.append(f"responses with a strength of 0 were left out: {unsaid:,}")
        # To a model that tells capitals apart, APPLE is a rare word.
        if " ".join(self.words(table)).isupper():
            table = table.assign(**{name: table[name].str.lower() for name in self.shape.words})
            notes.append("the words are all in capitals, and were read in lower case")
        return table, notes

    def charts(self) -> dict[str, "Chart"]:
        from wordjury.standards.synonyms.charts import STRENGTHS

        return {"strengths": STRENGTHS}

    def exports(self) -> dict[str, Export]:
        from wordjury.standards.synonyms.trec import strength_qrels

        return {"standard.qrels": Export("table", strength_qrels)}

    def measure(self, standard: "Standard", lookup: "Lookup", options: Options) -> "Measured":
        from wordjury.standards.synonyms.gains import measure_associations

        return measure_associations(self.gold_of(standard), lookup, options)

    def outcomes_class(self) -> type["Outcomes"]:
        from wordjury.standards.synonyms.gains import GainOutcomes

        return GainOutcomes

    def compare(self, first: "DataFrame", second: "DataFrame") -> "Comparison":
        """The strengths of the responses that both have."""
        scored = (table.assign(score=table["strength"]) for table in (first, second))
        return super().compare(*scored)

    def difference(
        self, before: "DataFrame", after: "DataFrame", companions: Tables
    ) -> "DataFrame":
        from wordjury.standards.comparison import difference

        return difference(before, after, self.shape, "strength")
