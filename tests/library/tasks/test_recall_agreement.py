"""Agreement in recall, against counting it word by word."""

import numpy as np
import pytest

from wordjury.tasks.quality import FEWEST_OTHERS
from wordjury.tasks.recall.quality import RecallRules


def counted_plainly(rows, trusted):
    found = {}
    for person in {row[0] for row in rows}:
        shared = []
        for item, word in {(i, w.lower()) for p, i, w in rows if p == person}:
            others = [(p, w.lower()) for p, i, w in rows if i == item and p in trusted - {person}]
            if word not in ("", "cue") and len({p for p, _ in others}) >= FEWEST_OTHERS:
                shared.append(any(w == word for _, w in others))
        if shared:
            found[person] = (pytest.approx(np.mean(shared)), len(shared))
    return found


@pytest.mark.parametrize(("size", "trusted"), [(1, 8), (25, 6), (60, 0), (60, 5), (200, 8)])
def test_a_word_agrees_if_a_trusted_other_gave_it(size, trusted):
    random, words = np.random.default_rng(size), ["", "Cue", "a", "A", *"bcdefghij"]
    rows = [(random.integers(8), random.integers(5), random.choice(words)) for _ in range(size)]
    judgments = np.zeros(size, RecallRules().columns)
    judgments["person"], judgments["item"], judgments["response"] = zip(*rows, strict=True)
    judgments["stimulus"] = "cue"
    found = RecallRules().agreement(judgments, judgments["person"] < trusted)
    assert found == counted_plainly(rows, set(range(trusted)))
