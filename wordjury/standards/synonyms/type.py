"""Synonyms: the words that people accept for each stimulus, which a model should retrieve first."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wordjury import fields
from wordjury.errors import InputError
from wordjury.fields import Field, Layout, Spread, figure, optional, word
from wordjury.items import Shape
from wordjury.standards.base import Export, Measure, Options, Tables
from wordjury.standards.synonyms.associations import Associations
from wordjury.standards.synonyms.retrieval import Retrieval

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart
    from wordjury.spaces.lookup import Lookup
    from wordjury.standards import Standard
    from wordjury.standards.comparison import Comparison
    from wordjury.standards.result import Measured, Result
    from wordjury.stats.outcomes import Outcomes

SYNONYM = Shape(("stimulus", "synonym"))

_SYNONYM = replace(
    word("synonym", "synonyms substitute candidate", "A word accepted as its synonym."), lists=True
)
_VERDICT = Field(
    "verdict",
    "vote",
    "truth accepted label issynonym correct",
    "keep",
    bare=True,
    meaning="accepted, rejected, or undecided while missing votes could change it.",
    public="always",
)
_ALL_STIMULI = Measure(
    "eval1_all",
    "Eval1, all stimuli",
    "11-point average precision, on one list of candidates for every model. A stimulus that the "
    "model lacks scores 0, a synonym that it lacks still counts, and a wrong candidate that it "
    "lacks takes a random place.",
    interval="ci_all",
)


class Synonyms(Retrieval):
    name = "synonyms"
    step = 2
    label = "Synonyms"
    unit = "synonyms"
    shape = SYNONYM
    layout = Layout(
        name,
        "a synonym standard",
        (fields.STIMULUS, _SYNONYM),
        (
            *fields.MARKS,
            _VERDICT,
            figure("yes", "Counted yes votes."),
            figure("no", "Counted no votes."),
            figure("unsure", "Counted unsure votes. They count in the total, and not as a yes."),
            figure("votes", "All counted votes."),
            figure(
                "yes_share",
                "yes divided by votes. Biased for a pair that was stopped early.",
                "Proportion of yes",
            ),
            *fields.INTERVAL,
        ),
        Spread(_SYNONYM, "rows", "s|syno?|synonyms?|substitute|candidate"),
        bare=True,
    )
    further_columns = (
        fields.CANDIDATE,
        *fields.ENGLISH,
        figure("probability", "The chance that it is a synonym, by Dawid and Skene's model."),
        optional("recalled", "number", "How many people gave it in free recall.", public="never"),
        optional(
            "origin",
            "text",
            "Where the candidate came from: recall, or the numbers of models that found it.",
            public="never",
        ),
    )
    companions: tuple[str, ...] = ("verdicts", "recall_only")
    repeats = "count once"

    measures: tuple[Measure, ...] = (
        Measure(
            "eval1",
            "Eval1",
            "Kasahara's figure: among all the model's own words, and without what it lacks.",
            interval="ci",
        ),
        _ALL_STIMULI,
        Measure("r_max", "R_max", "The proportion of the synonyms that the model can retrieve."),
        Measure(
            "eval1_recall_only",
            "Eval1, recall only",
            "Eval1 on all stimuli, without the synonyms that models proposed.",
        ),
        Measure("map", "MAP"),
        Measure("precision_at_10", "Precision at 10"),
        Measure("recall_at_10", "Recall at 10"),
        Measure(
            "judged_at_10",
            "Top ten judged",
            "The proportion of the model's first ten words that have a verdict. The rest count as "
            "wrong, though nobody was asked about them.",
        ),
        Measure("set_precision", "Set precision"),
        Measure("set_recall", "Set recall"),
        Measure(
            "vote_accuracy",
            "Votes that agree",
            "The proportion of the judged pairs on which a language model's vote is people's "
            "verdict. A missing vote earns a half.",
            interval="vote_ci",
        ),
        Measure("vote_people", "People who agree", "The same proportion among people's own votes."),
        Measure("vote_kappa", "Votes, kappa"),
        Measure("vote_f1", "Votes, F1"),
        Measure("vote_auc", "Votes, AUC"),
    )
    ranking = _ALL_STIMULI

    comparison_note = "Only the stimuli that both have are compared."
    difference_note = (
        "Before and after are the proportions of yes votes. An undecided pair has too few votes "
        "for a verdict, so it is not in the standard."
    )

    def from_file(self, table: "DataFrame", has_header: bool) -> tuple["DataFrame", list[str]]:
        notes = []
        if not has_header:
            notes.append(f"there is no header and no score, so this was read as {self.layout.name}")
        if "verdict" not in table:
            return table, notes
        accepted = table[table["verdict"] == "yes"].drop(columns="verdict")
        if accepted.empty:
            raise InputError("none of the pairs is marked as accepted")
        if left_out := len(table) - len(accepted):
            notes.append(f"pairs that are not marked as accepted were left out: {left_out:,}")
        return accepted, notes

    def companions_in(self, table: "DataFrame") -> Tables:
        if "verdict" not in table:
            return {}
        verdicts = table["verdict"].map({"yes": "accepted", "no": "rejected"}).fillna("undecided")
        return {"verdicts": table.rename(columns={"synonym": "candidate"}).assign(verdict=verdicts)}

    def kind_of(self, table: "DataFrame") -> str:
        return Substitutes.name if "context" in self.item_columns(table) else Synonyms.name

    def charts(self) -> dict[str, "Chart"]:
        from wordjury.standards.synonyms.charts import SIZES

        return {"sizes": SIZES}

    def exports(self) -> dict[str, Export]:
        from wordjury.standards.synonyms.trec import verdict_qrels

        return {"standard.qrels": Export("verdicts", verdict_qrels)}

    def measure(self, standard: "Standard", lookup: "Lookup", options: Options) -> "Measured":
        from wordjury.standards.synonyms.scoring import measure_retrieval

        return measure_retrieval(self.gold_of(standard), lookup, options)

    def outcomes_class(self) -> type["Outcomes"]:
        from wordjury.standards.synonyms.rankings import RetrievalOutcomes

        return RetrievalOutcomes

    def companion_figures(
        self, result: "Result", companions: Tables, score: Callable[["DataFrame"], "Result"]
    ) -> dict[str, float]:
        """A word that nobody judged counts as wrong, so say how much of the top was judged."""
        from wordjury.standards.synonyms.gold import decided
        from wordjury.standards.synonyms.unjudged import judged_share

        figures = {}
        if "recall_only" in companions:
            figures["eval1_recall_only"] = score(companions["recall_only"]).score
        if result.retrieved is not None and "verdicts" in companions:
            judged = decided(companions["verdicts"])
            figures["judged_at_10"] = judged_share(result.retrieved, judged, 10)
        return figures

    def result_chart(self) -> "Chart":
        from wordjury.standards.synonyms.charts import CURVE

        return CURVE

    def compare(self, first: "DataFrame", second: "DataFrame") -> "Comparison":
        from wordjury.standards.synonyms.overlap import compare_synonyms

        return compare_synonyms(first, second)

    def comparison_chart(self, first: str, second: str) -> None:
        return None

    def difference(
        self, before: "DataFrame", after: "DataFrame", companions: Tables
    ) -> "DataFrame":
        from wordjury.standards.synonyms.overlap import changed_synonyms

        return changed_synonyms(before, after, companions.get("verdicts"))


_FIRST_OF_ALL = Measure(
    "precision_at_1_all",
    "Precision at 1, all stimuli",
    "How often the first word is an accepted substitute, on one list of lemmas for every model. A "
    "stimulus that the model lacks scores 0, and a wrong candidate that it lacks takes a random "
    "place.",
    interval="ci_all",
)


class Substitutes(Synonyms):
    """What a table of synonyms is once it has contexts. Words are compared as lemmas."""

    name = "substitutes"
    label = "Synonyms in context"
    unit = "substitutes"
    measures = (
        Measure(
            "precision_at_1",
            "Precision at 1",
            "How often the first of all the model's own words is accepted, without what it lacks.",
            interval="ci",
        ),
        _FIRST_OF_ALL,
        Measure("precision_at_3", "Precision at 3", "The accepted proportion of its first three."),
        Measure(
            "recall_at_10",
            "Recall at 10",
            "Of the substitutes that it has, the proportion among its first ten.",
        ),
        Measure(
            "gap",
            "GAP",
            "Generalised average precision: how well it orders just the candidates that were "
            "voted on, each weighted by its proportion of yes votes. One that it lacks takes a "
            "random place.",
        ),
        *(one for one in Synonyms.measures if one.key in ("r_max", "judged_at_10")),
        Measure("eval1", "Eval1"),
        *(one for one in Synonyms.measures if one.key.startswith("vote_")),
    )
    ranking = _FIRST_OF_ALL
    companions = ("verdicts",)

    def measure(self, standard: "Standard", lookup: "Lookup", options: Options) -> "Measured":
        from wordjury.standards.synonyms.by_lemma import base_forms
        from wordjury.standards.synonyms.substitution import measure_substitution

        gold = self.gold_of(standard, partial(base_forms, language=lookup.language))
        return measure_substitution(gold, standard.companions.get("verdicts"), lookup, options)

    def outcomes_class(self) -> type["Outcomes"]:
        from wordjury.standards.synonyms.substitution import FirstWordOutcomes

        return FirstWordOutcomes


TYPE = Synonyms()
VARIANTS = (Substitutes(), Associations())
