"""Synonym retrieval (Kasahara 4.1): where the gold words stand in the model's whole ranking."""

import math
from typing import Any

import numpy as np
import pandas as pd

from wordjury.spaces.lookup import Lookup
from wordjury.standards.base import Options
from wordjury.standards.result import Measured
from wordjury.standards.synonyms.precision import LEVELS, eval1_scores, precision_table
from wordjury.standards.synonyms.preparing import prepare, with_word_list
from wordjury.standards.synonyms.rankings import RetrievalOutcomes
from wordjury.standards.synonyms.run import Run, ranked
from wordjury.stats import bootstrap


def measure_retrieval(gold: pd.DataFrame, lookup: Lookup, options: Options) -> Measured:
    prepared = prepare(gold, lookup)
    run = ranked(prepared, prepared.allowed(options), options)
    return with_word_list(eval1_measured(run), prepared)


def eval1_measured(run: Run) -> Measured:
    retrievable, kept = run.counted()
    table = precision_table(run.items[kept], run.ranks[kept])
    ranks_all = run.common_ranks * run.stretch()[run.items]
    on_all = eval1_scores(run.items, ranks_all)
    per_item = run.stimuli.assign(
        covered=run.stimuli.index.isin(table.index),
        synonyms=np.bincount(run.items),
        retrievable=np.bincount(run.items, retrievable).astype(int),
        eval1_all=on_all,
    ).join(table.drop(columns=LEVELS))
    means = table.mean().rename({"average_precision": "map", "reciprocal_rank": "mrr"})
    figures: dict[str, Any] = {
        "eval1": float(means["eval1"]),
        "ci": bootstrap.mean_interval(table["eval1"].to_numpy()),
        "eval1_all": float(on_all.mean()),
        "ci_all": bootstrap.mean_interval(on_all),
        "r_max": float(retrievable.mean()),
        **means.drop(["eval1", *LEVELS]).to_dict(),
        "curve": means[LEVELS].tolist(),
        "candidates": len(run.candidates.rows),
        "candidates_all": len(run.candidates.listed_rows),
    }
    if run.model.returns_sets:
        sets = run.set_scores()
        per_item = per_item.join(sets)
        figures |= sets.mean().to_dict()
    curve = pd.DataFrame({"recall": np.arange(11) / 10, "precision": figures["curve"]})
    tables = run.tables(ranks_all, kept) | {"curve": curve}
    undefined = ("there is no Eval1: the model knows no stimulus along with one of its synonyms",)
    notes = undefined if math.isnan(figures["eval1"]) else ()
    outcomes = run.outcomes(on_all, RetrievalOutcomes)
    return Measured(len(table), figures, per_item, tables, notes, outcomes)
