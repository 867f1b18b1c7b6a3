"""A language model recalls each stimulus's synonyms, or votes on the pairs that people judged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from wordjury.codes import item_codes
from wordjury.items import CANDIDATE, STIMULUS
from wordjury.raters.answers import OneOf, WordList
from wordjury.raters.given import GivenLists
from wordjury.raters.questions import Answers, Scale, Way
from wordjury.spaces.lookup import Lookup
from wordjury.standards import Standard
from wordjury.standards.base import Asked, Options
from wordjury.standards.result import Measured
from wordjury.standards.synonyms.gold import decided, has_rejections
from wordjury.stats.intervals import wilson_interval

_VOTE = OneOf(("yes", "no", "unsure"))


class Recall(Way):
    name = task = "recall"
    fields = ("stimulus",)
    asked = Asked(
        "Give as many synonyms as you can: words or short phrases with the same or nearly the "
        "same meaning."
    )
    prompt = """{instructions}

Word: {stimulus}
Its sentence: {context}

Answer with a list separated by commas, the best first, and nothing else."""

    def form(self, item: Mapping[str, str], standard: Standard, scale: Scale | None) -> WordList:
        return WordList(standard.language)

    def measure(self, standard: Standard, answers: Answers, options: Options) -> Measured:
        recalled = [answer.words if answer else () for answer in answers]
        lists = [{word: -place for place, word in enumerate(words, 1)} for words in recalled]
        return _retrieval(standard, lists, options)


class Substitute(Recall):
    asked = Asked(
        "Give words or short phrases that could stand in place of the marked word in its sentence, "
        "without changing the meaning."
    )


class Associate(Recall):
    task = "associations"
    asked = Asked("Give the words that first come to your mind when you read this word.")
    prompt = Recall.prompt.replace("the best first", "in the order that they come")


class Vote(Way):
    name = "vote"
    task = "votes"
    fields = ("stimulus", "candidate")
    asked = Asked(
        "Decide whether the second word is an appropriate synonym of the first: whether it has "
        "the same or nearly the same meaning."
    )
    prompt = """{instructions}

First word: {stimulus}
Its sentence: {context}
Second word: {candidate}

Answer with one English word, yes, no or unsure, and nothing else."""

    def lacks(self, standard: Standard) -> str | None:
        if not has_rejections(standard.companions.get("verdicts")):
            return "is to vote, and the standard does not list the pairs that people rejected"
        return None

    def items(self, standard: Standard) -> pd.DataFrame:
        judged = decided(standard.companions["verdicts"])
        return judged[CANDIDATE.columns(standard.type.item_columns(standard.table))]

    def form(self, item: Mapping[str, str], standard: Standard, scale: Scale | None) -> OneOf:
        return _VOTE

    def measure(self, standard: Standard, answers: Answers, options: Options) -> Measured:
        """It saw only the judged candidates, so it gets no Eval1 to set beside other models'."""
        yes = np.array([answer.chance("yes") if answer else math.nan for answer in answers])
        voted = self.items(standard).assign(yes=yes).dropna(subset="yes")
        ranked = _retrieval(standard, _by_stimulus(standard, voted), options)
        type = standard.type
        figures = {
            **dict.fromkeys([type.measures[0].key, type.ranking.key, "r_max"], math.nan),
            **{key: value for key, value in ranked.figures.items() if key == "gap"},
            **{key: [math.nan] * 2 for key in ("ci", "ci_all")},
            **_agreement(decided(standard.companions["verdicts"]), yes),
            "vote_eval1": ranked.figures["eval1"],
        }
        note = "a model that votes sees only the judged candidates, so it is not ranked with others"
        per_item = ranked.per_item.assign(**{type.ranking.key: math.nan})
        return replace(ranked, figures=figures, per_item=per_item, notes=(note,), outcomes=None)


class VoteInContext(Vote):
    asked = Asked(
        "Decide whether the second word could stand in place of the first in its sentence, without "
        "changing the meaning. Overlook the word's ending."
    )


def _retrieval(
    standard: Standard, lists: Sequence[Mapping[str, float]], options: Options
) -> Measured:
    given = GivenLists(lists, standard.table[standard.type.shape.words[1]].tolist())
    return standard.type.measure(standard, Lookup(given, standard.language), options)


def _by_stimulus(standard: Standard, voted: pd.DataFrame) -> list[dict[str, float]]:
    """Each scored stimulus's candidates, with the chance of a yes."""
    stimuli = standard.type.scored_items(standard.table)
    codes = item_codes(pd.concat([stimuli, voted[list(stimuli)]]).fillna(""), STIMULUS).tolist()
    lists: dict[int, dict[str, float]] = {code: {} for code in codes}
    for code, word, yes in zip(
        codes[len(stimuli) :], voted["candidate"], voted["yes"], strict=True
    ):
        lists[code][word] = yes
    return [lists[code] for code in codes[: len(stimuli)]]


def _agreement(judged: pd.DataFrame, yes: np.ndarray) -> dict[str, object]:
    """As in a panel, it takes more than half to accept, and `unsure` is no yes."""
    from sklearn.metrics import cohen_kappa_score, f1_score, roc_auc_score

    accepted, voted = (judged["verdict"] == "accepted").to_numpy(), ~np.isnan(yes)
    accuracy = float(np.where(voted, (yes > 0.5) == accepted, 0.5).mean())
    figures: dict[str, object] = {
        "vote_accuracy": accuracy,
        "vote_ci": wilson_interval(accuracy, len(yes)),
    }
    if "yes_share" in judged and judged["yes_share"].notna().all():
        shares = judged["yes_share"].to_numpy(dtype=float)
        figures["vote_people"] = float(np.where(accepted, shares, 1 - shares).mean())
    theirs, its = accepted[voted], yes[voted]
    if len(set(theirs)) == 2:
        figures["vote_kappa"] = float(cohen_kappa_score(theirs, its > 0.5))
        figures["vote_f1"] = float(f1_score(theirs, its > 0.5))
        figures["vote_auc"] = float(roc_auc_score(theirs, its))
    return figures


WAYS = {
    "synonyms": (Recall(), Vote()),
    "substitutes": (Substitute(), VoteInContext()),
    "associations": (Associate(),),
}
