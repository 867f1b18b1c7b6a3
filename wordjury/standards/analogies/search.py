"""The word nearest to b − a + c, for many analogies at once.

Its order is that of cos(b, w) − cos(a, w) + cos(c, w). So each question word meets the vocabulary
once, however many analogies it is in, and an analogy only adds two rows. Most of that adding is
spared too: no word of a small group can win unless the group's two largest terms together do.
"""

import numpy as np

from wordjury.spaces.vectors import VectorModel

NO_ANSWER = -1

_GROUP = 64  # words
_VALUES_AT_ONCE = 1 << 21


def nearest_rows(model: VectorModel, given: np.ndarray, spellings: np.ndarray) -> np.ndarray:
    """The answer to each row of `given`, which holds the model's rows of a, b and c.

    Only the model's first rows compete. `spellings` has for each the row that stands for its word,
    so that no spelling of a, b or c is an answer. Of equal scores, the first wins.
    """
    asked, places = np.unique(given, return_inverse=True)
    examples, example = np.unique(places[:, :2], axis=0, return_inverse=True)
    a, b = examples.T
    usable = model.retrievable()
    leaders = _Leaders(example, places[:, 2].copy())
    step = _GROUP * max(_VALUES_AT_ONCE // _GROUP // max(len(asked), len(a)), 1)
    parts = np.split(np.arange(len(spellings)), range(step, len(spellings), step))
    for rows, cosines in zip(parts, model.cosines_among(asked, parts), strict=True):
        offsets = cosines[b]
        offsets -= cosines[a]
        repeats = np.flatnonzero(np.isin(spellings[rows], asked))
        same = asked[:, None] == spellings[rows[repeats]]
        offsets[:, repeats] = np.where(same[a] | same[b], -np.inf, offsets[:, repeats])
        cosines[:, repeats] = np.where(same, -np.inf, cosines[:, repeats])
        cosines[:, ~usable[rows]] = -np.inf
        leaders.challenge(offsets, cosines, int(rows[0]))
    return leaders.rows


class _Leaders:
    """Each analogy's best word so far. It adds its `example`'s offsets to its `cue`'s cosines."""

    def __init__(self, example: np.ndarray, cue: np.ndarray) -> None:
        self.example, self.cue = example, cue
        self.scores = np.full(len(cue), -np.inf, dtype=np.float32)
        self.rows = np.full(len(cue), NO_ANSWER)

    def challenge(self, offsets: np.ndarray, cosines: np.ndarray, first_row: int) -> None:
        starts = np.arange(0, cosines.shape[1], _GROUP)
        top_offsets = np.maximum.reduceat(offsets, starts, axis=1).T.copy()
        top_cosines = np.maximum.reduceat(cosines, starts, axis=1).T.copy()
        for start, top_offset, top_cosine in zip(starts, top_offsets, top_cosines, strict=True):
            bounds = top_offset.take(self.example) + top_cosine.take(self.cue)
            in_doubt = np.flatnonzero(bounds > self.scores)
            group = slice(start, start + _GROUP)
            sums = offsets[self.example[in_doubt], group] + cosines[self.cue[in_doubt], group]
            best = sums.argmax(axis=1)
            scores = sums[np.arange(len(best)), best]
            won = scores > self.scores[in_doubt]
            self.scores[in_doubt[won]] = scores[won]
            self.rows[in_doubt[won]] = first_row + start + best[won]
