"""Substitutes in context: a model's first words, and its order of the candidates voted on."""

import math
import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from wordjury.codes import item_codes
from wordjury.items import STIMULUS
from wordjury.spaces.lookup import Lookup
from wordjury.spaces.ranking import for_each_block
from wordjury.spaces.vocabulary import MISSING
from wordjury.standards.base import Options
from wordjury.standards.result import Measured
from wordjury.standards.synonyms.by_lemma import ByLemma, base_forms
from wordjury.standards.synonyms.gold import decided, has_rejections, stimuli_of
from wordjury.standards.synonyms.preparing import prepare, with_word_list
from wordjury.standards.synonyms.rankings import RetrievalOutcomes
from wordjury.standards.synonyms.run import Run
from wordjury.standards.synonyms.scoring import eval1_measured
from wordjury.stats import bootstrap


class FirstWordOutcomes(RetrievalOutcomes):
    def scores(self, counted: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        return pd.Series(ranks == 1).groupby(self.stimuli[counted]).max().to_numpy(dtype=float)


def measure_substitution(
    gold: pd.DataFrame, verdicts: pd.DataFrame | None, lookup: Lookup, options: Options
) -> Measured:
    """`gold` has lemmas. `verdicts` has every candidate that was voted on, if they are known."""
    given = _given_candidates(gold, verdicts, lookup.language)
    prepared, language = prepare(gold, lookup, given["lemma"]), lookup.language
    allowed = prepared.allowed(options)
    model = ByLemma(prepared.lookup.model, allowed, language)
    common = list(dict.fromkeys([*base_forms(prepared.common, language), *gold["key"]]))
    prepared = replace(prepared, lookup=Lookup(model, language), common=common)
    run = Run(prepared, model.retrievable(), options.depth)
    rows = prepared.lookup.candidates(given["lemma"].tolist())
    given_for = given["item"].to_numpy()
    scored = np.full(len(given), np.nan)

    def rank(block: slice) -> None:
        items = run.asked[block]
        scores = model.scores(run.stimulus_rows[items])
        own = np.flatnonzero(np.isin(given_for, items) & (rows != MISSING))
        scored[own] = scores[items.searchsorted(given_for[own]), rows[own]]
        run.rank(items, (scores.take(group, axis=1) for group in run.groups))

    # Scores are held for each form and each lemma.
    width = len(allowed) + len(model.words)
    for_each_block(model, len(run.asked), width, rank, options.progress)
    measured = _measured(run, _gaps(given.assign(score=scored)))
    return with_word_list(_respelt(measured, model.spelling), prepared)


def _respelt(measured: Measured, spelling: Callable[[str], str]) -> Measured:
    """A lemmatiser's guess, such as `hausen` for `Haus`, is not shown as the model's word."""
    tables = dict(measured.tables)
    for name, column in {"retrieved": "word", "ranks": "candidate"}.items():
        if name in tables:
            words = tables[name][column]
            tables[name] = tables[name].assign(**{column: words.map(spelling).astype("str")})
    return replace(measured, tables=tables)


def _measured(run: Run, gaps: pd.Series) -> Measured:
    measured = eval1_measured(run)
    per_item = measured.per_item
    first_three = np.bincount(run.items, run.ranks <= 3) / 3
    # The chance that no candidate that the model lacks takes a place before its first word.
    known, lacking = run.known_and_lacking()
    on_all = np.bincount(run.items, run.common_ranks == 1) * known / np.maximum(known + lacking, 1)
    per_item = per_item.assign(
        precision_at_3=np.where(per_item["covered"], first_three, np.nan),
        precision_at_1_all=on_all,
        gap=gaps,
    )
    figures = {
        **measured.figures,
        **per_item[["precision_at_3", "precision_at_1_all", "gap"]].mean().to_dict(),
        "ci": bootstrap.mean_interval(per_item["precision_at_1"].dropna().to_numpy()),
        "ci_all": bootstrap.mean_interval(on_all),
    }
    notes = measured.notes
    if math.isnan(figures["gap"]):
        notes += ("there is no GAP: the standard does not list the candidates that were rejected",)
    outcomes = run.outcomes(on_all, FirstWordOutcomes)
    return replace(measured, figures=figures, per_item=per_item, notes=notes, outcomes=outcomes)


def _given_candidates(
    gold: pd.DataFrame, verdicts: pd.DataFrame | None, language: str | None
) -> pd.DataFrame:
    """The `item`, `lemma` and `weight` of each decided candidate. Empty without rejections."""
    if not has_rejections(verdicts):
        return pd.DataFrame({"item": np.empty(0, dtype=int), "lemma": [], "weight": []})
    judged, stimuli = decided(verdicts), stimuli_of(gold)
    both = pd.concat([stimuli, judged.reindex(columns=stimuli.columns)]).fillna("")
    accepted = (judged["verdict"] == "accepted").astype(float)
    shares = judged.reindex(columns=["yes_share"])["yes_share"]
    given = pd.DataFrame(
        {
            "item": item_codes(both, STIMULUS)[len(stimuli) :],
            "lemma": base_forms(judged["candidate"], language),
            "weight": pd.to_numeric(shares, errors="coerce").fillna(accepted).to_numpy(float),
        }
    )
    other = given["lemma"] != np.array(base_forms(judged["stimulus"], language), dtype=object)
    given = given[other & (given["item"] < len(stimuli))]
    return given.groupby(["item", "lemma"], as_index=False).max()


def _gaps(given: pd.DataFrame) -> pd.Series:
    """Kishida's (2005) generalised average precision for each item."""
    hashes = [zlib.crc32(lemma.encode()) for lemma in given["lemma"]]
    given = given.assign(lot=np.array(hashes, dtype=float) / 2**32)
    given = given.sort_values(["item", "score", "lot"], ascending=[True, False, True])
    # A candidate without a score takes the place that its lot gives it among the others.
    scores = given.groupby("item")["score"]
    place = (scores.cumcount() + 0.5) / scores.transform("count").clip(lower=1)
    given = given.assign(place=place.where(given["score"].notna(), given["lot"]))
    ours = _weighted_precision(given.sort_values(["item", "place"]))
    return ours / _weighted_precision(given.sort_values(["item", "weight"], ascending=False))


def _weighted_precision(ordered: pd.DataFrame) -> pd.Series:
    weights = ordered.groupby("item")["weight"]
    means = weights.cumsum() / (weights.cumcount() + 1)
    return means.where(ordered["weight"] > 0, 0).groupby(ordered["item"]).sum().astype(float)
