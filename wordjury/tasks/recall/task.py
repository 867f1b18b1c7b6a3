"""Free recall: the words that come to people's minds for a stimulus."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from wordjury.fields import Field, Spread, figure, optional, word
from wordjury.items import STIMULUS
from wordjury.stats.labels import Statistic
from wordjury.tasks.base import Analysis, Output, Setting, Task
from wordjury.tasks.common_fields import circumstance
from wordjury.tasks.recall.curation import Curation, Step, read_steps

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart
    from wordjury.tasks.quality import Rules
    from wordjury.tasks.recall.pool import RecallPool
    from wordjury.tasks.recipe import Recipe
    from wordjury.tasks.record import Record

_UNFINISHED = optional("unfinished", "flag", "Whether it was still being typed.", public="never")
_CIRCUMSTANCES = (
    optional("dont_know", "flag", "Whether the stimulus was unknown.", public="never"),
    circumstance("pasted", "flag", "Whether text was pasted."),
    circumstance("interrupted", "flag", "Whether the trial was interrupted."),
    circumstance("position", "number", "Its place among the person's responses."),
    # It would show who was given extra time.
    optional(
        "limit_ms", "number", "The time allowed; 0 with no clock.", public="never", lenient=True
    ),
)
_MIN_COUNT = Setting("min_count", int, "keep words that at least N people gave", metavar="N")
_STEPS = Setting("steps", list, default=())
_RESPONSE = Field("response", "text", "responses answer association synonym", "keep", answer=True)


def _suggestions(analysis: Analysis, recipe: "Recipe") -> "DataFrame":
    from wordjury.tasks.recall.suggestions import suggest_merges

    return suggest_merges(analysis.tables["candidates"], language=recipe.language)


def _analysis(pool: "RecallPool") -> Analysis:
    from wordjury.tasks.recall.saturation import saturation

    growth = saturation(pool)
    tables = {"table": pool.table, "candidates": pool.candidates, "saturation": growth.curve}
    return Analysis(tables, pool.statistics | growth.summary(), pool.notes)


class Recall(Task):
    name = "recall"
    step = 1
    label = "recall responses"
    summary = "Pool free recall into candidates"
    example = "recall.csv -o pool.csv --min-count 2"
    shape = STIMULUS
    unit = "stimuli"
    answers = (_RESPONSE,)
    circumstances = (_UNFINISHED, *_CIRCUMSTANCES)
    results = (
        word("candidate", meaning="A word that people gave for the stimulus."),
        figure("count", "How many people gave it.", "People"),
        figure(
            "recall_share", "Their proportion of the people who met the stimulus.", "Proportion"
        ),
        figure("mean_position", "Its mean place among a person's responses."),
        figure("mean_time_ms", "The mean milliseconds until it was entered.", "Mean time (ms)"),
        optional("status", "text", "pooled, rare, waiting, rejected or long."),
        optional("variants", "text", "The responses that were merged into it.", public="never"),
        optional("action", "text", "merge, separate, reject, keep, dismiss or minimum."),
        figure("minimum", "How many people had to recall a word, from this step on."),
    )
    spread = Spread(_RESPONSE, "rows", "r|resp?|responses?|answer|association|synonym")
    settings: tuple[Setting, ...] = (_MIN_COUNT, _STEPS)
    statistics: tuple[Statistic, ...] = (
        Statistic("stimuli", "Stimuli", headline=True),
        Statistic("participants", "Participants", headline=True),
        Statistic("responses", "Responses", headline=True),
        Statistic("candidates", "Candidates", headline=True),
        Statistic("merged", "Variants merged", only_if_any=True),
        Statistic("rare", "Below the minimum count", only_if_any=True),
        Statistic("waiting", "Unfinished, waiting for a decision", only_if_any=True),
        Statistic("long", "Too long to vote on", only_if_any=True),
        Statistic("rejected", "Rejected"),
        Statistic(
            "new_from_ten_more", "New candidates in all, if ten more people did each stimulus", 1
        ),
        Statistic(
            "held_out_predicted", "A check of that estimate: predicted for held-out people", 1
        ),
        Statistic("held_out_found", "A check of that estimate: brought by them", 1),
    )
    listings = {"candidates": "Candidates"}
    details = "candidates"
    outputs = (Output("suggest", "also write suggested merges; none is applied", _suggestions),)

    def analyse(self, frame: "DataFrame", recipe: "Recipe") -> Analysis:
        from wordjury.tasks.recall.pool import pool_recall

        curation = self.curation(frame, recipe)
        return _analysis(pool_recall(frame, language=recipe.language, curation=curation))

    def curation(self, frame: "DataFrame", recipe: "Recipe") -> Curation:
        from wordjury.tasks.recall.pool import curation_of

        curation = curation_of(frame, read_steps(recipe["steps"]))
        if recipe["min_count"] is not None:
            curation.take(Step("minimum", into=str(recipe["min_count"])))
        return curation

    def quality(self) -> "Rules":
        from wordjury.tasks.recall.quality import RecallRules

        return RecallRules()

    def methods(self, record: "Record") -> Iterable[str]:
        from wordjury.tasks.recall.paragraph import sentences

        return sentences(record)

    def charts(self) -> dict[str, "Chart"]:
        from wordjury.tasks.recall.saturation import CHART

        return {"saturation": CHART}


class Associations(Recall):
    """The same responses, taken as a standard with no vote."""

    name = "associations"
    label = "associations"
    summary = "Turn free recall into association strengths"
    example = "recall.csv -o strengths.csv --first"
    standard_type = "associations"
    # A version keeps these only once they have been through `strengths.publishable`.
    answers = (
        replace(
            _RESPONSE,
            public="study",
            meaning="The word as it counted. Empty for one that is not in the standard.",
        ),
    )
    circumstances = (replace(_UNFINISHED, public="study"), *_CIRCUMSTANCES)
    settings = (
        Setting("first", bool, "count only each person's first response", default=False),
        _MIN_COUNT,
        _STEPS,
    )
    statistics = (
        *Recall.statistics[:3],
        Statistic("candidates", "Associations", headline=True),
        *(one for one in Recall.statistics[4:] if one.key != "long"),
        Statistic("long", "Too long", only_if_any=True),
    )
    listings = {"table": "Strengths"}

    def analyse(self, frame: "DataFrame", recipe: "Recipe") -> Analysis:
        from wordjury.tasks.recall.pool import pool_recall
        from wordjury.tasks.recall.strengths import strengths

        curation, first = self.curation(frame, recipe), recipe["first"]
        pool = pool_recall(frame, language=recipe.language, curation=curation, first_only=first)
        pooled = _analysis(pool)
        tables = pooled.tables | {"table": strengths(pool)}
        return Analysis(tables, pooled.statistics | {"first": first}, pooled.notes)


TASK = Recall()
ASSOCIATIONS = Associations()
VARIANTS = (ASSOCIATIONS,)
