"""Signs of careless recall."""

from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wordjury.items import STIMULUS
from wordjury.tasks.quality import FEWEST_ANSWERS, FEWEST_OTHERS, Judgments, Rules, Sign
from wordjury.words import fold, split_responses


class RecallRules(Rules):
    answers = {"response": "O", "pasted": "?", "interrupted": "?"}
    content = STIMULUS.words
    own_labels = {
        "mostly_empty": "Mostly empty recall",
        "often_void": "Trials cut short",
        "repeated": "Repeated recall",
        "pasted": "Pasting",
    }
    agreement_name = "proportion of words that two or more people gave"
    # To see the stimulus, then for each letter: twice the pace of a very fast typist.
    reading_ms, letter_ms = 300, 40

    def passes(self, answer: Judgments, key: str) -> bool | None:
        if set(map(fold, answer["response"])) & set(map(fold, split_responses(key))):
            return True
        return None if answer["interrupted"].any() else False

    def signs(self, own: Judgments) -> dict[str, Sign]:
        words, given = _words(own)
        trials = len(set(own["item"][given | ~own["interrupted"]]))
        met = len(set(own["item"]))
        void = met - trials
        empty = trials - len(set(own["item"][given]))
        uses = Counter(word for _, word in set(zip(own["item"][given], words[given], strict=True)))
        word, repeats = min(uses.items(), key=lambda use: (-use[1], use[0]), default=("", 0))
        pasted = len(set(own["item"][own["pasted"]]))
        earliest = self.reading_ms + self.letter_ms * np.array([len(word) for word in words])
        typed, fast = int(given.sum()), int((given & (own["time_ms"] < earliest)).sum())
        enough = trials >= FEWEST_ANSWERS
        return {
            "too_fast": (
                typed >= FEWEST_ANSWERS and 4 * fast >= typed,
                f"Entered {fast} of {typed} words sooner than anybody can read and type.",
            ),
            "mostly_empty": (
                enough and 2 * empty > trials,
                f"Gave nothing, or only the stimulus itself, for {empty} of {trials} stimuli.",
            ),
            "often_void": (
                met >= FEWEST_ANSWERS and 3 * void > met,
                f"Reloaded or left the page, and gave nothing, at {void} of {met} stimuli.",
            ),
            "repeated": (
                enough and 2 * repeats > trials,
                f"Gave “{word}” for {repeats} of {trials} stimuli.",
            ),
            "pasted": (pasted > 0, f"Pasted text for {pasted} of {trials} stimuli."),
        }

    def agreement(self, judgments: Judgments, trusted: NDArray) -> dict[int, tuple[float, int]]:
        import pandas as pd  # Not at the top: the signs are read while a participant waits.

        words, given = _words(judgments)
        whose = {name: judgments[name] for name in ("person", "item")}
        rows = pd.DataFrame({**whose, "word": pd.factorize(words)[0], "trusted": trusted})
        asked = rows.loc[trusted, ["person", "item"]].drop_duplicates()["item"].value_counts()
        said = rows[given].drop_duplicates()
        shared = said.groupby(["item", "word"])["trusted"].transform("sum") > said["trusted"]
        comparable = said["item"].map(asked) - said["trusted"] >= FEWEST_OTHERS
        found = shared[comparable].groupby(said["person"]).agg(["mean", "size"])
        return {person: (float(mean), int(size)) for person, mean, size in found.itertuples()}

    def describe(self, agreement: float, usual: float, answers: int) -> str:
        return (
            f"Somebody else also gave {agreement:.0%} of their {answers} words; "
            f"the median is {usual:.0%}."
        )


class FluencyRules(RecallRules):
    """A person has only a few trials, each long enough for many words."""

    own_labels = {"few_words": "Very short lists", "pasted": "Pasting"}
    fewest_words = 3

    def signs(self, own: Judgments) -> dict[str, Sign]:
        words, given = _words(own)
        said = Counter(item for item, _ in set(zip(own["item"][given], words[given], strict=True)))
        whole = set(own["item"][~own["interrupted"]])
        short = sum(said[item] < self.fewest_words for item in whole)
        evidence = f"Gave fewer than {self.fewest_words} words for {short} of {len(whole)} stimuli."
        usual = super().signs(own)
        kept = {name: usual[name] for name in ("too_fast", "pasted")}
        return kept | {"few_words": (2 * short > len(whole), evidence)}


def _words(judgments: Judgments) -> tuple[NDArray, NDArray[np.bool_]]:
    """The folded responses, and which of them are more than nothing or the stimulus again."""
    folded = cache(fold)  # Most texts come many times.
    words, stimuli = (
        np.array([*map(folded, judgments[name])], dtype=object) for name in ("response", "stimulus")
    )
    return words, (words != "") & (words != stimuli)
