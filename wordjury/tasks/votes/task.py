"""Votes: whether a candidate is a synonym of a stimulus."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordjury.fields import PEOPLE, Field, Layout, Spread, figure, optional
from wordjury.items import CANDIDATE
from wordjury.stats.labels import Shown, Statistic
from wordjury.tasks.base import Analysis, Setting, Task

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart
    from wordjury.tasks.quality import Rules
    from wordjury.tasks.recipe import Recipe
    from wordjury.tasks.record import Record

OTHER_VERDICTS_FILE = "other-verdicts.csv"
_VOTE = Field(
    "vote",
    "vote",
    "judgment judgement label answer response",
    "skip",
    answer=True,
    meaning="yes, no or unsure.",
    public="always",
)


class Votes(Task):
    name = "votes"
    step = 2
    label = "votes"
    summary = "Turn votes into a synonym standard"
    example = "votes.csv -o synonyms.csv --replay-stopping"
    shape = CANDIDATE
    unit = "pairs"
    standard_type = "synonyms"
    answers = (_VOTE,)
    circumstances = (
        optional("audit", "flag", "Whether the pair was in the audit sample, with a full panel."),
        optional("threshold", "number", "A synonym needs more than this proportion of yes votes."),
        optional("stop_confidence", "number", "The certainty at which voting on a pair stopped."),
        optional("stop_prior_yes", "number", "The first parameter of the stopping rule's prior."),
        optional("stop_prior_no", "number", "The second parameter of that beta prior."),
    )
    results = (
        optional("recalled", "number", "How many people gave it in free recall.", public="study"),
        optional(
            "origin", "text", "recall, or the numbers of models that found it.", public="study"
        ),
    )
    spread = Spread(_VOTE, "rows", PEOPLE, person="participant", rest=True)
    settings = (
        Setting("panel", int, "default: the panel column, else every vote", metavar="N"),
        Setting(
            "threshold", float, "accept above this proportion of yes (default 0.5)", metavar="T"
        ),
        Setting(
            "method", str, "how votes become a verdict", "majority", ("majority", "dawid-skene")
        ),
        Setting("extended", bool, default=False),  # The verdicts join those of other studies.
        Setting(
            "replay_stopping", bool, "say what early stopping would have saved", recorded=False
        ),
        Setting("confidence", float, "of the replayed rule (default 0.99)", 0.99, recorded=False),
        Setting(
            "prior", str, "of the replayed rule", "fitted", ("fitted", "uniform"), recorded=False
        ),
        Setting(
            "order",
            str,
            "of the replay; default: file for an export",
            choices=("file", "random"),
            recorded=False,
        ),
    )
    statistics = (
        Statistic("stimuli", "Stimuli"),
        Statistic("pairs", "Pairs"),
        Statistic("accepted", "Accepted", headline=True),
        Statistic("rejected", "Rejected", headline=True),
        Statistic("undecided", "Undecided", headline=True),
        Statistic("voters", "Voters"),
        Statistic("votes", "Votes", headline=True),
        Statistic("panel", "Panel"),
        Statistic("threshold", "Threshold"),
        Statistic("stopped", "Pairs stopped early", only_if_any=True),
        Statistic("votes_saved", "Votes saved", only_if_any=True),
        Statistic("alpha", "Krippendorff's alpha", headline=True),
        Statistic("retests", "Pairs that a voter met again"),
        Statistic("retest_same", "Proportion of those with the same vote"),
        Statistic("pairs_replayed", "Pairs replayed"),
        Statistic("orders", "Random orders averaged"),
        Statistic("votes_cast", "Votes of the full panels"),
        Statistic("votes_needed", "Votes needed with early stopping"),
        Statistic("votes_with_audit", "The same with a 5% audit sample"),
        Statistic("times_fewer", "Times fewer votes", 1),
        Statistic("times_fewer_with_audit", "The same with the audit sample", 1),
        Statistic("same_verdicts", "Proportion with the full panel's verdict"),
        Statistic("precision", "Precision of the accepted set"),
        Statistic("recall", "Recall of the accepted set"),
    )
    listings = {"verdicts": "Every pair", "by_threshold": "By threshold"}
    details = "verdicts"

    @cached_property
    def layout(self) -> Layout:
        return replace(self._layout(), placeholder=("standing", "unasked"))

    def analyse(self, frame: "DataFrame", recipe: "Recipe") -> Analysis:
        from wordjury.tasks.votes import replay
        from wordjury.tasks.votes.ballots import judge_ballots, read_ballots

        ballots = read_ballots(
            frame, panel=recipe["panel"], threshold=recipe["threshold"], language=recipe.language
        )
        analysis = judge_ballots(ballots, recipe["method"])
        statistics = analysis.statistics | {"audit": replay.check_on_audit_sample(ballots)}
        if recipe["replay_stopping"]:
            order = recipe["order"] or ("file" if "arrival" in frame else "random")
            statistics |= replay.replay_stopping(
                ballots,
                confidence=recipe["confidence"],
                fitted=recipe["prior"] == "fitted",
                shuffled=order == "random",
            )
        return replace(analysis, statistics=statistics)

    def with_companions(self, analysis: Analysis, recipe: "Recipe", folder: Path) -> Analysis:
        from wordjury.tables import read_table
        from wordjury.tasks.votes.verdicts import extended

        if not recipe["extended"]:
            return analysis
        others = read_table(folder / OTHER_VERDICTS_FILE, self.item_layout)
        return extended(analysis, others.frame)

    def quality(self) -> "Rules":
        from wordjury.tasks.votes.quality import VoteRules

        return VoteRules("vote", "O")

    def methods(self, record: "Record") -> Iterable[str]:
        from wordjury.tasks.votes.paragraph import sentences

        return sentences(record)

    def charts(self) -> dict[str, "Chart"]:
        from wordjury.tasks.votes.charts import CHARTS

        return CHARTS

    def described(self, statistics: Mapping[str, Any]) -> dict[str, Shown]:
        shown = super().described(statistics)
        if statistics.get("uneven"):
            shown["panel"] = Shown("Commonest number of votes a pair", shown["panel"].figure)
        return shown


class Substitutability(Task):
    """The stimulus is the word that a sentence was written for, and the candidate stands in."""

    name = "substitutability"
    step = 9
    label = "votes on words in each other's sentences"
    summary = "Turn votes on words in each other's sentences into a similarity standard"
    example = "votes.csv -o pairs.csv"
    shape = CANDIDATE
    unit = "sentences"
    standard_type = "similarity"
    answers = (_VOTE,)
    results = (
        figure("score", "The proportion of yes among the pair's votes.", "Accepted"),
        figure("in_first", "That proportion in the sentences of word1.", "In word 1’s sentences"),
        figure("in_second", "That proportion in the sentences of word2.", "In word 2’s sentences"),
        figure("sentences", "In how many sentences the pair was tried."),
        figure("votes", "All counted votes."),
    )
    statistics = (
        Statistic("pairs", "Pairs", headline=True),
        Statistic("sentences", "Sentences with a word replaced", headline=True),
        Statistic("voters", "Voters"),
        Statistic("votes", "Votes", headline=True),
        Statistic("alpha", "Krippendorff's alpha", headline=True),
    )
    listings = {"table": "Pairs"}

    def analyse(self, frame: "DataFrame", recipe: "Recipe") -> Analysis:
        from wordjury.tasks.votes.ballots import read_ballots
        from wordjury.tasks.votes.substitutability import acceptance_rates

        return acceptance_rates(read_ballots(frame, language=recipe.language))

    def quality(self) -> "Rules":
        return TASK.quality()

    def methods(self, record: "Record") -> Iterable[str]:
        from wordjury.tasks.votes.substitutability import sentences

        return sentences(record)


TASK = Votes()
SUBSTITUTABILITY = Substitutability()
VARIANTS = (SUBSTITUTABILITY,)
