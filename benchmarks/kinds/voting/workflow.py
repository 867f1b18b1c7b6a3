"""A vote keeps running counts, and its verdicts can join those of other votes."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from benchmarks.kinds.base import Draft, Tables, Workflow
from benchmarks.kinds.voting import reopening, rounds
from benchmarks.models import GoldStandard
from survey.kinds.voting.counts import vote_counts
from survey.models import Study
from survey.participation.borrowed_items import WRITER
from wordjury.tasks.base import Analysis
from wordjury.tasks.prose import counted
from wordjury.tasks.recipe import Recipe
from wordjury.tasks.votes.rules import with_rules
from wordjury.tasks.votes.task import OTHER_VERDICTS_FILE
from wordjury.tasks.votes.verdicts import judge_counts, stacked


class Voting(Workflow):
    keeps_counts = True
    files = {"other_verdicts": OTHER_VERDICTS_FILE, "recall_only": "standard-recall-only.csv"}
    read_by_recipe = ("other_verdicts",)

    def from_counts(self, study: Study) -> Analysis:
        """The counts do not tell no from unsure."""
        return judge_counts(with_rules(vote_counts(study)))

    def recipe(self, study: Study, **chosen: Any) -> Recipe:
        own = super().recipe(study, threshold=study.options["threshold"])
        return own.changed(threshold=chosen.get("threshold"), method=chosen.get("method"))

    def check_ready(self, study: Study, **chosen: Any) -> None:
        if chosen.get("threshold") is not None and not chosen.get("leave_undecided"):
            reopening.check_settled(study, chosen["threshold"])

    def draft(
        self, study: Study, recipe: Recipe, judgments: pd.DataFrame, previous: GoldStandard | None
    ) -> Draft:
        return rounds.next_round(study, recipe, judgments, previous)

    def remarks(self, statistics: Mapping[str, Any]) -> list[str]:
        if not statistics.get("early_stopping"):
            return []
        pairs = counted(statistics["alpha_pairs"], "pair")
        return [
            "Early stopping keeps asking about contested pairs, which biases their proportions. "
            f"Alpha comes from the audit sample alone ({pairs})."
        ]

    def lone_words(self, table: Callable[[str], pd.DataFrame]) -> list[str]:
        """Rejected candidates are published too."""
        found = table("verdicts")
        if "recalled" not in found:
            return []
        return found.loc[pd.to_numeric(found["recalled"], "coerce") == 1, "candidate"].tolist()

    def imported_tables(self, tables: Tables) -> Tables:
        listed = tables["table"].rename(columns={"synonym": "candidate"}).assign(verdict="accepted")
        verdicts = stacked([tables.get("verdicts", listed)])
        return tables | {"verdicts": verdicts, "rounds": verdicts.assign(round=0)}

    def as_analysed(self, standard: GoldStandard, judgments: pd.DataFrame) -> pd.DataFrame:
        if standard.imported_by_first_rules and "panel" not in judgments:
            return judgments.assign(panel=standard.statistics["panel"])
        return judgments


class Substitutability(Workflow):
    def draft(
        self, study: Study, recipe: Recipe, judgments: pd.DataFrame, previous: GoldStandard | None
    ) -> Draft:
        """Sentences that participants wrote could say who they are, so a number stands for each."""
        if study.items.filter(extra__has_key=WRITER).exists():
            numbers = pd.factorize(judgments["context"])[0] + 1
            judgments = judgments.assign(context=[f"sentence {number}" for number in numbers])
        return Draft.of(recipe, judgments)


WORKFLOW = Voting()
VARIANTS = {"substitutability": Substitutability()}
