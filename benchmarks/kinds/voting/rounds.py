"""The votes behind one standard. Its table `rounds` has each verdict under its study's id.

So freezing a study again replaces only that study's verdicts. An imported file is round 0.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.kinds.base import Draft
from benchmarks.models import GoldStandard, Origin
from benchmarks.publishing import Publication
from survey.models import Study
from wordjury.codes import item_codes, joint_codes, word_codes
from wordjury.errors import InputError
from wordjury.items import STIMULUS
from wordjury.tasks.prose import counted
from wordjury.tasks.recipe import Recipe
from wordjury.tasks.votes.verdicts import extended, stacked, synonyms


def judged_pairs(standard: GoldStandard) -> pd.DataFrame:
    """`stimulus, candidate, verdict, origin` of the pairs that were accepted or rejected."""
    verdicts = standard.table("verdicts")
    columns = [*STIMULUS.columns(verdicts), "candidate", "verdict", "origin"]
    pairs = verdicts.reindex(columns=columns, fill_value="").fillna("")
    return pairs[pairs["verdict"] != "undecided"].reset_index(drop=True)


def judged_in_any_version(standard: GoldStandard) -> pd.DataFrame:
    """A pair may come several times."""
    return pd.concat(map(judged_pairs, standard.versions()), ignore_index=True)


def pair_codes(pairs: pd.DataFrame) -> np.ndarray:
    """As in scoring, a stimulus's capitals count and a candidate's do not."""
    return joint_codes(item_codes(pairs, STIMULUS), word_codes(pairs["candidate"])[0])


def is_among(pairs: pd.DataFrame, judged: pd.DataFrame) -> np.ndarray:
    """For each row, whether `judged` has its pair."""
    sides = [side[[*STIMULUS.columns(side), "candidate"]] for side in (judged, pairs)]
    codes = pair_codes(pd.concat(sides, ignore_index=True).fillna(""))
    return np.isin(codes[len(judged) :], codes[: len(judged)])


def next_round(
    study: Study, recipe: Recipe, votes: pd.DataFrame, previous: GoldStandard | None
) -> Draft:
    others = _other_rounds(study, previous)
    is_extension = Origin.objects.filter(study=study).exclude(extends=None).exists()
    if is_extension and len(others):
        draft = _without_judged(recipe, votes, others)
    else:
        draft = Draft.of(recipe, votes)
    own = draft.analysis.tables["verdicts"].assign(round=study.pk)
    rounds = stacked([others, own] if len(others) else [own])
    if previous and len(others):
        extensions = [each["id"] for each in previous.record["studies"] if each["extends"]]
        if is_extension:
            extensions.append(study.pk)
        draft = _joined(draft, _verdicts(rounds, [study.pk]), _verdicts(rounds, extensions))
    draft.analysis.tables["rounds"] = rounds
    return draft


def _other_rounds(study: Study, previous: GoldStandard | None) -> pd.DataFrame:
    """With only the columns that were published, since the next version may publish more."""
    if not previous:
        return pd.DataFrame()
    stored = previous.table("rounds")
    rounds = Publication(previous).of_items(stored).assign(round=stored["round"])
    return rounds[rounds["round"] != study.pk]


def _without_judged(recipe: Recipe, votes: pd.DataFrame, others: pd.DataFrame) -> Draft:
    """Leave out the votes on pairs that another vote has decided since this one began."""
    judged = others[others["verdict"] != "undecided"]
    taken = is_among(votes, judged) & ~votes["standing"].isin(["check", "practice"]).to_numpy()
    if not taken.any():
        return Draft.of(recipe, votes)
    if not votes["counted"][~taken].any():
        raise InputError("every pair with votes here has been judged in another vote already")
    pairs = counted(len(np.unique(pair_codes(votes[taken]))), "pair")
    note = f"{pairs} had been judged in another vote, whose verdicts stand"
    return Draft.of(recipe, votes[~taken]).noting(note)


def _verdicts(rounds: pd.DataFrame, left_out: list[int]) -> pd.DataFrame:
    kept = rounds[~rounds["round"].isin(left_out)].drop(columns="round")
    return kept.dropna(axis="columns", how="all") if len(kept) else kept


def _joined(draft: Draft, others: pd.DataFrame, recalled: pd.DataFrame) -> Draft:
    analysis = extended(draft.analysis, others)
    analysis.tables.update(other_verdicts=others, recall_only=synonyms(recalled))
    return replace(
        draft,
        recipe=draft.recipe.changed(extended=True),
        analysis=analysis,
        everyone=draft.everyone and extended(draft.everyone, others),
    )
