"""How often b − a + c finds d, by the rules of gensim's `evaluate_word_analogies`."""

import math
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
import pandas as pd

from wordjury.language.common_words import common_lemmas
from wordjury.spaces.lookup import Lookup
from wordjury.spaces.vectors import VectorModel
from wordjury.spaces.vocabulary import MISSING, Vocabulary, first_rows, word_keys
from wordjury.standards.analogies.search import NO_ANSWER, nearest_rows
from wordjury.standards.result import Measured
from wordjury.stats.intervals import wilson_interval
from wordjury.stats.outcomes import Outcomes, item_order

MOST_CANDIDATES = 300_000
_WORDS = ["a", "b", "c", "d"]


@dataclass(frozen=True, eq=False)
class AnalogyOutcomes(Outcomes):
    """A model with fewer words meets fewer wrong answers, which must not make it the better one.

    So an analogy is shared only if each model has the other's answer among its own candidates.
    Words are kept as hashes.
    """

    answers: np.ndarray
    candidates: np.ndarray

    def shared(self, other: Self) -> np.ndarray:
        possible = np.isin(self.answers, other.candidates) & np.isin(other.answers, self.candidates)
        return super().shared(other) & possible

    def has_less(self, other: Self) -> bool:
        return len(self.candidates) < len(other.candidates)


def measure_analogies(analogies: pd.DataFrame, lookup: Lookup) -> Measured:
    """Letter case is folded, and of a word's spellings the model's first stands for it."""
    codes, words = pd.factorize(analogies[_WORDS].to_numpy(dtype=object).ravel())
    model, notes = _with_candidates(lookup, words.tolist())
    vocabulary = model.vocabulary
    if len(vocabulary) > MOST_CANDIDATES:
        vocabulary = Vocabulary(model.words[:MOST_CANDIDATES])
    keys, hashes = vocabulary.keys, vocabulary.hashes
    first = first_rows(keys)
    spellings = np.fromiter(map(first.__getitem__, keys), dtype=np.intp, count=len(keys))
    found = np.array([first.get(key, MISSING) for key in word_keys(words.tolist())])
    rows = found[codes].reshape(-1, len(_WORDS))
    # `MISSING` and `NO_ANSWER` both index the value that is appended.
    covered = np.append(model.retrievable(), False)[rows].all(axis=1)
    answers = np.full(len(rows), NO_ANSWER)
    if covered.any():
        answers[covered] = nearest_rows(model, rows[covered, :3], spellings)
    right = covered & (np.append(spellings, MISSING)[answers] == rows[:, 3])
    per_item = analogies.assign(
        covered=covered,
        chosen=["" if row == NO_ANSWER else model.words[row] for row in answers.tolist()],
        accuracy=np.where(covered, right, np.nan),
        accuracy_all=right.astype(float),
    )
    sections = _sections(per_item)
    accuracy, interval = _share(right[covered])
    accuracy_all, interval_all = _share(right)
    figures = {
        "accuracy": accuracy,
        "ci": interval,
        "accuracy_all": accuracy_all,
        "ci_all": interval_all,
        "candidates": len(first),
        "short_list": lookup.model.takes_any_word,
        "sections": sections.to_dict("records"),
    }
    order = item_order(analogies[_WORDS])
    outcomes = AnalogyOutcomes(
        right[order] / len(right),
        covered[order],
        np.append(hashes, np.uint32(0))[answers[order]],
        hashes[spellings == np.arange(len(keys))],
    )
    return Measured(int(covered.sum()), figures, per_item, {"sections": sections}, notes, outcomes)


def _with_candidates(lookup: Lookup, words: list[str]) -> tuple[VectorModel, tuple[str, ...]]:
    """The vectors, and a note if the answers are not sought among all of a model's own words."""
    model = lookup.model
    notes: tuple[str, ...] = ()
    if model.takes_any_word:
        common = common_lemmas(lookup.language) if lookup.language else []
        words = list(dict.fromkeys([*words, *common]))
        notes = (f"analogies are answered from their own words and {len(common):,} common ones",)
    elif len(model.words) > MOST_CANDIDATES:
        notes = (f"analogies use only the model's first {MOST_CANDIDATES:,} words",)
    return cast(VectorModel, model.prepared_for(words)), notes


def _sections(per_item: pd.DataFrame) -> pd.DataFrame:
    names = per_item["section"].fillna("") if "section" in per_item else "all"
    groups = per_item.assign(section=names).groupby("section", sort=False, as_index=False)
    sections = groups.agg(
        items=("covered", "size"),
        covered=("covered", "sum"),
        correct=("accuracy_all", "sum"),
        accuracy=("accuracy", "mean"),
        accuracy_all=("accuracy_all", "mean"),
    )
    return sections.astype({"correct": int})


def _share(right: np.ndarray) -> tuple[float, list[float]]:
    """With its interval."""
    if not len(right):
        return math.nan, [math.nan, math.nan]
    return float(right.mean()), list(map(float, wilson_interval(right.mean(), len(right))))
