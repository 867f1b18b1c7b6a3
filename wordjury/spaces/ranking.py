"""Exact ranks in a whole vocabulary, by counting the better scores instead of sorting them.

A block of stimuli meets the listed words first, which have the gold words among them. The other
words then pass by in sheets that are counted while the processor still has them at hand.
"""

from collections.abc import Callable, Iterator

import numpy as np

from wordjury.progress import Progress, silent
from wordjury.spaces.model import Model
from wordjury.spaces.threads import multiplying_threads
from wordjury.spaces.vocabulary import MISSING

# Scores in memory at once: enough for a fast matrix product, and few beside a large model.
_SCORES_HELD = 1 << 27
# So many words' scores, for so many gold words at a time, fit a core's own cache.
_TILE, _GOLD_AT_ONCE = 2048, 64


class Candidates:
    """The words that compete in a ranking: one for each folded spelling, in tie-break order.

    The words that are also `listed` compete in a second ranking, among themselves.
    """

    def __init__(self, model: Model, allowed: np.ndarray, listed: np.ndarray) -> None:
        order = model.vocabulary.candidates
        self.rows = order[allowed[order]]
        on_list = listed[self.rows]
        self.listed_rows, self.other_rows = self.rows[on_list], self.rows[~on_list]
        # For each listed word, how many of the others win a tie with it.
        self.others_before = np.flatnonzero(on_list) - np.arange(len(self.listed_rows))
        self._tie_order = np.argsort(~on_list, kind="stable")
        # Each word's place in `listed_rows` and then `other_rows`. `MISSING` finds `MISSING`.
        self.columns = np.full(len(model.words) + 1, MISSING)
        self.columns[self.rows[self._tie_order]] = np.arange(len(self.rows))

    def holds(self, rows: np.ndarray) -> np.ndarray:
        return self.columns[rows] != MISSING

    def groups(self, *, in_tiles: bool) -> list[np.ndarray]:
        """The listed rows, then the others: all together, or few at a time."""
        count = max(-(-len(self.other_rows) // _TILE), 1) if in_tiles else 1
        return [self.listed_rows, *np.array_split(self.other_rows, count)]

    def best(self, listed: np.ndarray, others: np.ndarray, count: int) -> list[tuple[int, float]]:
        """The row and score of the best words, from one stimulus's scores for the two groups."""
        first, second = best_places(listed, count), best_places(others, count)
        scores = np.append(listed[first], others[second])
        places = self._tie_order[np.append(first, second + len(listed))]
        order = np.lexsort((places, -scores))[:count]
        return list(zip(self.rows[places[order]].tolist(), scores[order].tolist(), strict=True))


def best_places(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the best scores, in order. Of equal ones the first wins, and -inf never."""
    # The best of each handful: `count` scores reach the `count`th of those, and few more do.
    handful = max(len(scores) // (8 * count), 1)
    tops = scores[: len(scores) - len(scores) % handful].reshape(handful, -1).max(axis=0)
    least = np.partition(tops, -count)[-count] if count < len(tops) else -np.inf
    places = (scores >= least if least > -np.inf else scores > least).nonzero()[0]
    return places[(-scores[places]).argsort(kind="stable")[:count]]


def gold_ranks(
    candidates: Candidates, sheets: Iterator[np.ndarray], stimuli: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Each gold word's rank among all candidates and among the listed, shape (2, n).

    `sheets` has a block's scores for each of the candidates' `groups`. A gold word has its
    stimulus's place in the block and a listed row. Its ranks are infinite if it is not retrieved.
    """
    listed = next(sheets)
    columns = candidates.columns[rows]
    found = np.flatnonzero(columns != MISSING)
    found = found[listed[stimuli[found], columns[found]] > -np.inf]
    stimuli, columns = stimuli[found], columns[found]
    scores = listed[stimuli, columns]
    among_listed = 1 + _ahead(listed, stimuli, scores, columns)
    among_all, before = among_listed, candidates.others_before[columns]
    for sheet in sheets:
        among_all = among_all + _ahead(sheet, stimuli, scores, before)
        before = before - sheet.shape[1]
    ranks = np.full((2, len(rows)), np.inf)
    ranks[:, found] = among_all, among_listed
    return ranks


def _ahead(
    sheet: np.ndarray, stimuli: np.ndarray, scores: np.ndarray, before: np.ndarray
) -> np.ndarray:
    """How many in a stimulus's row beat each score. The first `before` of them win a tie."""
    ahead = np.zeros(len(scores), dtype=np.intp)
    just_under = np.nextafter(scores, -np.inf)
    for start in range(0, sheet.shape[1], _TILE):
        tile = sheet[:, start : start + _TILE]
        end = start + tile.shape[1]
        bars = np.where(before >= end, just_under, scores)
        # A word near the top is better than most tiles' best, and need not be compared further.
        reached = tile.max(axis=1)[stimuli] >= scores
        beaten = np.flatnonzero(reached)
        ahead[beaten] += _count_above(tile, stimuli[beaten], bars[beaten])
        inside = np.flatnonzero(reached & (start < before) & (before < end))
        ahead[inside] += _count_tied(tile, stimuli[inside], scores[inside], before[inside] - start)
    return ahead


def _count_tied(
    tile: np.ndarray, stimuli: np.ndarray, scores: np.ndarray, before: np.ndarray
) -> np.ndarray:
    """How many of the first `before` in a stimulus's row equal each score."""
    tied = np.empty(len(scores), dtype=np.intp)
    for start in range(0, len(scores), _GOLD_AT_ONCE):
        part = slice(start, start + _GOLD_AT_ONCE)
        equal = tile[stimuli[part]] == scores[part, None]
        gold, column = np.divmod(np.flatnonzero(equal), tile.shape[1])
        tied[part] = np.bincount(gold[column < before[part][gold]], minlength=len(equal))
    return tied


def _count_above(tile: np.ndarray, stimuli: np.ndarray, bars: np.ndarray) -> np.ndarray:
    """Packed into bits, flags are counted several times faster."""
    bits = np.empty((len(bars), _TILE // 8), dtype=np.uint8)
    above = np.zeros((_GOLD_AT_ONCE, _TILE), dtype=bool)
    for start in range(0, len(bars), _GOLD_AT_ONCE):
        part = slice(start, start + _GOLD_AT_ONCE)
        scores = tile[stimuli[part]]
        np.greater(scores, bars[part, None], out=above[: len(scores), : tile.shape[1]])
        bits[part] = np.packbits(above[: len(scores)]).reshape(len(scores), -1)
    return np.bitwise_count(bits.view(np.uint64)).sum(axis=1, dtype=np.uint16)


def for_each_block(
    model: Model,
    count: int,
    width: int,
    use: Callable[[slice], None],
    progress: Progress = silent,
) -> None:
    """Call `use`, from several threads, on blocks of `count` stimuli with `width` scores each."""

    def use_block(block: slice) -> int:
        with np.errstate():
            # NumPy would copy rows that are shorter than its buffer before it compares them.
            np.setbufsize(_TILE // 2)
            use(block)
        return block.stop

    def use_all(each: Callable[..., Iterator[int]], workers: int) -> None:
        most = min(max(_SCORES_HELD // workers // max(width, 1), 1), model.block_rows)
        progress("Ranking the vocabulary", 0)
        for done in each(use_block, _blocks(count, most, workers)):
            progress("Ranking the vocabulary", done / count)

    if model.thread_safe:
        with multiplying_threads() as team:
            use_all(team.map, team.count)
    else:
        use_all(map, 1)


def _blocks(count: int, most: int, workers: int) -> list[slice]:
    """Equal blocks of places, as many for each worker."""
    rounds = max(-(-count // (most * workers)), 1)
    blocks = np.array_split(np.arange(count), rounds * workers)
    return [slice(int(block[0]), int(block[-1]) + 1) for block in blocks if len(block)]
