"""A model made ready for a standard: its stimuli's rows, and the words that it may retrieve."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from wordjury.spaces import candidates
from wordjury.spaces.lookup import Lookup
from wordjury.standards.base import Options
from wordjury.standards.result import Measured
from wordjury.standards.synonyms.gold import stimuli_of
from wordjury.words import base_language


@dataclass(frozen=True)
class Prepared:
    """`common` has the keys of the list on which all models compete."""

    gold: pd.DataFrame
    lookup: Lookup
    stimulus_rows: np.ndarray
    common: list[str]
    notes: list[str]

    @property
    def language(self) -> str:
        return base_language(self.lookup.language)

    @cached_property
    def gold_rows(self) -> np.ndarray:
        return self.lookup.candidates(self.gold["synonym"].tolist())

    @cached_property
    def common_rows(self) -> np.ndarray:
        return self.lookup.model.vocabulary.rows_of_keys(self.common)

    @property
    def listed(self) -> np.ndarray:
        """A mask of the model's words that are on the list for all models."""
        return candidates.mask_of(self.lookup.model, np.append(self.common_rows, self.gold_rows))

    def allowed(self, options: Options) -> np.ndarray:
        """A mask of the model's words that pass the filters."""
        model = self.lookup.model
        allowed = model.retrievable()
        if options.norms is not None:
            allowed = allowed & candidates.familiar(model, options.norms, options.min_familiarity)
        if options.frequent:
            allowed = allowed & candidates.frequent(model, options.frequent, self.language)
        return allowed


def prepare(gold: pd.DataFrame, lookup: Lookup, further: Iterable[str] = ()) -> Prepared:
    """A model that reads contexts is given them. It must also rank any `further` words."""
    language = base_language(lookup.language)
    common, notes = candidates.common_list(gold["key"].tolist(), language) if language else ([], [])
    words = [*gold["stimulus"].tolist(), *gold["synonym"].tolist(), *further, *common]
    lookup, rows = lookup.for_retrieval(stimuli_of(gold), words)
    return Prepared(gold, lookup, rows, common, notes)


def with_word_list(measured: Measured, prepared: Prepared) -> Measured:
    """Name the list. Without a language there is none, and no figure on all stimuli."""
    if prepared.language:
        figures = {**measured.figures, "word_list": prepared.language}
        return replace(measured, figures=figures, notes=(*prepared.notes, *measured.notes))
    on_all = dict.fromkeys([name for name in measured.per_item if name.endswith("_all")], math.nan)
    return replace(
        measured,
        figures={**measured.figures, **on_all, "ci_all": [math.nan] * 2, "candidates_all": 0},
        per_item=measured.per_item.assign(**on_all),
        tables={**measured.tables, "ranks": measured.tables["ranks"].assign(rank_all=math.nan)},
        outcomes=None,
    )
