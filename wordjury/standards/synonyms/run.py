"""A model ranks its words for each stimulus, and the places of the gold words are kept."""

import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from wordjury.spaces.ranking import Candidates, best_places, for_each_block, gold_ranks
from wordjury.spaces.vocabulary import MISSING
from wordjury.standards.base import Options
from wordjury.standards.synonyms.gold import stimuli_of
from wordjury.standards.synonyms.preparing import Prepared
from wordjury.standards.synonyms.rankings import KEPT_CANDIDATES, RetrievalOutcomes
from wordjury.stats.outcomes import item_order
from wordjury.words import normalise

_RETRIEVED = {"item": "int64", "rank": "int64", "word": "str", "score": "float64", "gold": "bool"}


def ranked(prepared: Prepared, allowed: np.ndarray, options: Options) -> "Run":
    """Rank twice: among all the allowed words, as Kasahara does, and among the listed ones."""
    run = Run(prepared, allowed, options.depth)
    model = run.model
    width = max(map(len, run.groups)) if model.scores_apart else len(model.words)

    def rank(block: slice) -> None:
        items = run.asked[block]
        run.rank(items, model.scores_among(run.stimulus_rows[items], run.groups))

    for_each_block(model, len(run.asked), width, rank, options.progress)
    return run


class Run:
    """One model's pass over the stimuli, and what is kept of each ranking."""

    def __init__(self, prepared: Prepared, allowed: np.ndarray, depth: int) -> None:
        gold, lookup = prepared.gold, prepared.lookup
        self.prepared, self.gold, self.model, self.depth = prepared, gold, lookup.model, depth
        self.items = gold["item"].to_numpy()
        self.stimuli = stimuli_of(gold)
        self.starts = self.items.searchsorted(np.arange(len(self.stimuli) + 1))
        self.stimulus_rows = prepared.stimulus_rows
        known = np.flatnonzero(self.stimulus_rows != MISSING)
        self.asked = known[self.model.answerable(self.stimulus_rows[known])]
        self.own_rows = lookup.candidates(gold["own"].iloc[self.starts[:-1]].tolist())
        self.gold_rows = self._distinct(prepared.gold_rows)
        self.candidates = Candidates(self.model, allowed, prepared.listed)
        self.keeps_lists = bool(depth or self.model.returns_sets)
        in_tiles = self.model.scores_apart and not self.keeps_lists
        self.groups = self.candidates.groups(in_tiles=in_tiles)
        self.ranks, self.common_ranks = np.full((2, len(gold)), np.inf)
        self.best = np.full((len(self.stimuli), KEPT_CANDIDATES), MISSING, dtype=np.int32)
        self.set_sizes = np.zeros(len(self.stimuli))
        self.retrieved: list[list[tuple]] = [[] for _ in self.own_rows]

    def _distinct(self, rows: np.ndarray) -> np.ndarray:
        """Looked up by lemma, two gold words can be one candidate, which is found only once."""
        repeated = pd.DataFrame({"item": self.items, "row": rows}).duplicated().to_numpy()
        return np.where(repeated | (rows == self.own_rows[self.items]), MISSING, rows)

    def rank(self, items: np.ndarray, sheets: Iterator[np.ndarray]) -> None:
        """`items` rise. `sheets` has their scores for each of the `groups` in turn."""
        gold = np.flatnonzero(np.isin(self.items, items))
        stimuli = items.searchsorted(self.items[gold])
        sheets = self._keeping_best(items, self._without_own(items, sheets))
        ranks = gold_ranks(self.candidates, sheets, stimuli, self.gold_rows[gold])
        self.ranks[gold], self.common_ranks[gold] = ranks

    def _without_own(self, items: np.ndarray, sheets: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        """The same sheets, in which no stimulus retrieves itself."""
        columns = self.candidates.columns[self.own_rows[items]]
        for sheet in sheets:
            here = np.flatnonzero((columns >= 0) & (columns < sheet.shape[1]))
            sheet[here, columns[here]] = -np.inf
            columns = columns - sheet.shape[1]
            yield sheet

    def _keeping_best(
        self, items: np.ndarray, sheets: Iterator[np.ndarray]
    ) -> Iterator[np.ndarray]:
        """The same sheets, from which each stimulus's first words are kept on the way."""
        listed = next(sheets)
        for item, scores in zip(items.tolist(), listed, strict=True):
            best = best_places(scores, KEPT_CANDIDATES)
            self.best[item, : len(best)] = best
        yield listed
        if self.keeps_lists:
            listed = listed.copy()  # The next sheet may overwrite it.
            [others] = sheets
            self._keep_lists(items, listed, others)
            yield others
        yield from sheets

    def _keep_lists(self, items: np.ndarray, listed: np.ndarray, others: np.ndarray) -> None:
        if self.model.returns_sets:
            self.set_sizes[items] = sum(np.isfinite(one).sum(axis=1) for one in (listed, others))
        if not self.depth:
            return
        words = self.model.words
        for place, item in enumerate(items.tolist()):
            best = self.candidates.best(listed[place], others[place], self.depth)
            wanted = set(self.gold_rows[self.starts[item] : self.starts[item + 1]].tolist())
            self.retrieved[item] = [
                (item, rank, words[row], score, row in wanted)
                for rank, (row, score) in enumerate(best, 1)
            ]

    def tables(self, ranks_all: np.ndarray, counted: np.ndarray) -> dict[str, pd.DataFrame]:
        tables = {"ranks": self._rank_table(ranks_all, counted)}
        if self.depth:
            tables["retrieved"] = self._retrieved_table()
        return tables

    def _rank_table(self, ranks_all: np.ndarray, counted: np.ndarray) -> pd.DataFrame:
        synonyms, words = self.gold["synonym"].tolist(), self.model.words
        return self._of_items(self.items).assign(
            synonym=self.gold["synonym"],
            rank=np.where(np.isfinite(self.ranks), self.ranks, np.nan),
            rank_all=np.where(np.isfinite(ranks_all), ranks_all, np.nan),
            counted=counted,
            candidate=[
                word if row == MISSING else words[row]
                for word, row in zip(synonyms, self.gold_rows.tolist(), strict=True)
            ],
        )

    def _retrieved_table(self) -> pd.DataFrame:
        rows = [row for rows in self.retrieved for row in rows]
        lists = pd.DataFrame(rows, columns=[*_RETRIEVED]).astype(_RETRIEVED)
        return self._of_items(lists.pop("item").to_numpy()).join(lists)

    def _of_items(self, items: np.ndarray) -> pd.DataFrame:
        return self.stimuli.iloc[items].reset_index(drop=True)

    def stretch(self) -> np.ndarray:
        """For each stimulus, how far its ranks grow once the lacking candidates take random places.

        Rank r among n known candidates of N is then expected at r(N+1)/(n+1).
        """
        known, lacking = self.known_and_lacking()
        return (known + lacking + 1) / (known + 1)

    def known_and_lacking(self) -> tuple[np.ndarray, np.ndarray]:
        """How many listed candidates the model has for each stimulus, and how many it lacks.

        The stimulus is not among them, and nor are its lacking synonyms, which are never found.
        """
        listed = self.candidates.listed_rows
        known = len(listed) - np.isin(self.own_rows, listed)
        if not self.model.closed_vocabulary:
            return known, np.zeros_like(known)
        # By lemma, a synonym that the model lacks as written may be known after all.
        found = self.candidates.holds(self.gold_rows)
        has = self.candidates.holds(self.prepared.common_rows)
        lacking = {self.prepared.common[place] for place in np.flatnonzero(~has).tolist()}
        keys = self.gold["key"].tolist()
        lacking.difference_update(compress(keys, found))
        own_keys = self.gold["stimulus_key"].iloc[self.starts[:-1]].tolist()
        not_wrong = np.bincount(self.items, [key in lacking for key in keys])
        not_wrong += [key in lacking for key in own_keys]
        return known, len(lacking) - not_wrong

    def counted(self) -> tuple[np.ndarray, np.ndarray]:
        """The gold words that the model can retrieve, and those that its own figures count."""
        retrievable = kept = self.candidates.holds(self.gold_rows)
        if not self.model.closed_vocabulary:
            retrievable, kept = np.isfinite(self.ranks), np.ones(len(self.gold), dtype=bool)
        return retrievable, kept & np.isin(self.items, self.asked)

    @cached_property
    def gold_order(self) -> np.ndarray:
        """The order of the gold words in `outcomes`."""
        stimuli = self.stimuli.map(normalise).iloc[self.items].reset_index(drop=True)
        return item_order(stimuli.assign(key=self.gold["key"]))

    def outcomes(
        self, on_all: np.ndarray, kind: type[RetrievalOutcomes], **further: np.ndarray
    ) -> RetrievalOutcomes:
        listed, hashes = self.candidates.listed_rows, self._listed_hashes()
        # One place more than there are words, so that `MISSING` finds `MISSING`.
        places = np.full(len(self.model.words) + 1, MISSING, dtype=np.int32)
        places[listed[hashes.argsort()]] = np.arange(len(listed))
        stimuli, items = pd.factorize(self.items[self.gold_order])
        return kind(
            parts=on_all[items] / len(items),
            covered=np.isin(items, self.asked),
            stand_ins=self.prepared.lookup.stand_ins(self.stimuli["stimulus"].tolist())[items],
            known=np.sort(hashes),
            best=places[np.append(listed, MISSING)][self.best[items]],
            stimuli=stimuli,
            synonyms=places[self.gold_rows[self.gold_order]],
            stretched=np.array(self.model.closed_vocabulary),
            **further,
        )

    def _listed_hashes(self) -> np.ndarray:
        """A candidate that the model has only with capitals is not the one that others have."""
        vocabulary, listed = self.model.vocabulary, self.candidates.listed_rows
        hashes = vocabulary.hashes[listed]
        if self.prepared.lookup.tells_case_apart:
            keys = [vocabulary.keys[row] for row in listed.tolist()]
            for place in np.flatnonzero(self.prepared.lookup.stand_ins(keys)).tolist():
                hashes[place] = zlib.crc32(f"{keys[place]}*".encode())
        return hashes

    def set_scores(self) -> pd.DataFrame:
        """Precision and recall of each known stimulus's set, against all of its gold words."""
        hits = np.bincount(self.items, np.isfinite(self.ranks))
        scores = {
            "set_size": self.set_sizes,
            "set_precision": hits / np.maximum(self.set_sizes, 1),
            "set_recall": hits / np.bincount(self.items),
        }
        return pd.DataFrame(scores).iloc[self.asked]
