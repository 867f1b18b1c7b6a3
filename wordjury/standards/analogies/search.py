"""The word nearest to b − a + c, for many analogies at once.

Its order is that of cos(b, w) − cos(a, w) + cos(c, w). So each question word meets the vocabulary
once, however many analogies it is in, and an analogy only adds two rows. Most of that adding is
spared too: no word of a small group can win unless the group's two largest terms together do.
"""

from typing import NamedTuple

import numpy as np

from wordjury.spaces.threads import multiplying_threads
from wordjury.spaces.vectors import VectorModel

NO_ANSWER = -1

_GROUP = 128  # words
_VALUES_AT_ONCE = 1 << 20


class _Terms(NamedTuple):
    """For a run of words: each example's b − a, each cue's c, and the largest of each by group."""

    first_row: int
    offsets: np.ndarray
    cosines: np.ndarray
    top_offsets: np.ndarray
    top_cosines: np.ndarray


def nearest_rows(model: VectorModel, given: np.ndarray, spellings: np.ndarray) -> np.ndarray:
    """The answer to each row of `given`, which holds the model's rows of a, b and c.

    Only the model's first rows compete. `spellings` has for each the row that stands for its word,
    so that no spelling of a, b or c is an answer. Of equal scores, the first wins.
    """
    asked, places = np.unique(given, return_inverse=True)
    examples, example = np.unique(places[:, :2], axis=0, return_inverse=True)
    a, b = examples.T
    cues, cue = np.unique(places[:, 2], return_inverse=True)
    usable, is_asked = model.retrievable(), np.isin(spellings, asked)

    def terms_of(rows: np.ndarray) -> _Terms:
        [cosines] = model.cosines_among(asked, [rows])
        offsets = cosines[b]
        offsets -= cosines[a]
        repeats = np.flatnonzero(is_asked[rows])
        same = asked[:, None] == spellings[rows[repeats]]
        offsets[:, repeats] = np.where(same[a] | same[b], -np.inf, offsets[:, repeats])
        cosines = cosines[cues]
        cosines[:, repeats] = np.where(same[cues], -np.inf, cosines[:, repeats])
        cosines[:, ~usable[rows]] = -np.inf
        return _Terms(int(rows[0]), offsets, cosines, _tops(offsets), _tops(cosines))

    step = _GROUP * max(_VALUES_AT_ONCE // _GROUP // max(len(asked), len(a)), 1)
    runs = np.split(np.arange(len(spellings)), range(step, len(spellings), step))
    leaders = _Leaders(example, cue)
    with multiplying_threads() as team:
        for terms in team.map(terms_of, runs):
            leaders.challenge(terms)
    return leaders.rows


def _tops(values: np.ndarray) -> np.ndarray:
    """A row for each group."""
    return np.maximum.reduceat(values, np.arange(0, values.shape[1], _GROUP), axis=1).T.copy()


class _Leaders:
    """Each analogy's best word so far. It adds its `example`'s offsets to its `cue`'s cosines."""

    def __init__(self, example: np.ndarray, cue: np.ndarray) -> None:
        self.example, self.cue = example, cue
        self.scores = np.full(len(cue), -np.inf, dtype=np.float32)
        self.rows = np.full(len(cue), NO_ANSWER)

    def challenge(self, terms: _Terms) -> None:
        tops = zip(terms.top_offsets, terms.top_cosines, strict=True)
        for number, (top_offset, top_cosine) in enumerate(tops):
            bounds = top_offset.take(self.example) + top_cosine.take(self.cue)
            in_doubt = np.flatnonzero(bounds > self.scores)
            group = slice(number * _GROUP, (number + 1) * _GROUP)
            sums = terms.offsets[self.example[in_doubt], group]
            sums += terms.cosines[self.cue[in_doubt], group]
            best = sums.argmax(axis=1)
            scores = sums[np.arange(len(best)), best]
            won = scores > self.scores[in_doubt]
            self.scores[in_doubt[won]] = scores[won]
            self.rows[in_doubt[won]] = terms.first_row + group.start + best[won]
