"""Scoring a ranking by association strengths: nDCG, and the strongest response's rank."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wordjury.codes import occurrence
from wordjury.spaces.lookup import Lookup
from wordjury.standards.base import Options
from wordjury.standards.result import Measured
from wordjury.standards.synonyms.preparing import prepare, with_word_list
from wordjury.standards.synonyms.rankings import RetrievalOutcomes
from wordjury.standards.synonyms.run import Run, ranked
from wordjury.stats import bootstrap

DEPTH = 100


@dataclass(frozen=True, eq=False)
class GainOutcomes(RetrievalOutcomes):
    strengths: np.ndarray

    def scores(self, counted: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        return ndcg(self.stimuli[counted], ranks, self.strengths[counted]).to_numpy()


def ndcg(stimuli: np.ndarray, ranks: np.ndarray, strengths: np.ndarray) -> pd.Series:
    """For each stimulus, from each of its responses' rank (infinite if not found) and strength."""
    best_first = np.argsort(-strengths, kind="stable")
    ideal = np.empty(len(ranks))
    ideal[best_first] = occurrence(stimuli[best_first]) + 1
    gained, possible = (
        pd.Series(np.where(one <= DEPTH, strengths / np.log2(one + 1), 0)).groupby(stimuli).sum()
        for one in (ranks, ideal)
    )
    return gained / possible


def measure_associations(gold: pd.DataFrame, lookup: Lookup, options: Options) -> Measured:
    prepared = prepare(gold, lookup)
    run = ranked(prepared, prepared.allowed(options) & prepared.listed, options)
    return with_word_list(_measured(run), prepared)


def _measured(run: Run) -> Measured:
    retrievable, kept = run.counted()
    items, ranks, strengths = run.items, run.common_ranks, run.gold["strength"].to_numpy(float)
    ranks_all = ranks * run.stretch()[items]
    # Of several that are equally strong, the first that the model retrieves counts.
    strongest = strengths == run.gold.groupby("item")["strength"].transform("max").to_numpy()
    per_item = run.stimuli.assign(
        covered=run.stimuli.index.isin(items[kept]),
        responses=np.bincount(items),
        ndcg=ndcg(items[kept], ranks[kept], strengths[kept]),
        ndcg_all=ndcg(items, ranks_all, strengths),
        mrr=_reciprocal_ranks(items[strongest & kept], ranks[strongest & kept]),
        mrr_all=_reciprocal_ranks(items[strongest], ranks_all[strongest]),
    )
    on_all = per_item["ndcg_all"].to_numpy()
    figures = {
        **per_item[["ndcg", "ndcg_all", "mrr", "mrr_all"]].mean().to_dict(),
        "ci": bootstrap.mean_interval(per_item["ndcg"].dropna().to_numpy()),
        "ci_all": bootstrap.mean_interval(on_all),
        "r_max": float(retrievable.mean()),
        "candidates_all": len(run.candidates.listed_rows),
    }
    tables = run.tables(ranks_all, kept)
    tables["ranks"] = tables["ranks"].assign(strength=strengths)
    outcomes = run.outcomes(on_all, GainOutcomes, strengths=strengths[run.gold_order])
    return Measured(int(per_item["covered"].sum()), figures, per_item, tables, (), outcomes)


def _reciprocal_ranks(stimuli: np.ndarray, ranks: np.ndarray) -> pd.Series:
    return pd.Series(1 / ranks).groupby(stimuli).max()
