"""Signs of careless best-worst choices."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.items import orders
from wordjury.tasks.bestworst.choices import Choices
from wordjury.tasks.bestworst.counting import with_the_others
from wordjury.tasks.bestworst.tuples import PLACES, SIZE
from wordjury.tasks.quality import (
    FEWEST_ANSWERS,
    FEWEST_OTHERS,
    Judgments,
    Rules,
    Sign,
    by_person,
    correlation_gap,
)

FASTEST_MS = 1200  # To read four items and press twice.
_ORDERS = np.array(orders(SIZE))


class ChoiceRules(Rules):
    """A check's key names the choice that is tested and the right item, as in `best item3`."""

    answers = {"arrangement": "i8", "best_position": "i8", "worst_position": "i8"}
    content = PLACES
    own_labels = {"same_answer": "One answer throughout"}
    agreement_name = "mean r with the others"

    def passes(self, answer: Judgments, key: str) -> bool:
        end, place = key.split()
        return PLACES[_places(answer, end)[0]] == place

    def signs(self, own: Judgments) -> dict[str, Sign]:
        answers, fast = len(own), int((own["time_ms"] < FASTEST_MS).sum())
        pressed = Counter(own[["best_position", "worst_position"]].tolist())
        (best, worst), alike = pressed.most_common(1)[0]
        enough = answers >= FEWEST_ANSWERS
        return {
            "too_fast": (
                enough and 4 * fast >= answers,
                f"Gave {fast} of {answers} answers in under {FASTEST_MS:,} ms.",
            ),
            # The order on the screen is random, so by chance one answer in twelve is alike.
            "same_answer": (
                enough and alike >= 0.8 * answers,
                f"Chose positions {best} and {worst} in {alike} of {answers} tuples.",
            ),
        }

    def given(self, judgments: Judgments) -> NDArray:
        return SIZE * _places(judgments, "best") + _places(judgments, "worst")

    def agreement(self, judgments: Judgments, trusted: NDArray) -> dict[int, tuple[float, int]]:
        labels = np.column_stack([judgments[place] for place in PLACES])
        shown = pd.factorize(labels.ravel())[0].reshape(labels.shape)
        choices = Choices(shown, _places(judgments, "best"), _places(judgments, "worst"))
        people, persons = np.unique(judgments["person"], return_inverse=True)
        found, answers = with_the_others(choices, persons, trusted, FEWEST_OTHERS)
        return by_person(people, found, answers)

    def standard_errors(self, agreement: float, usual: float, answers: int) -> float:
        # Four points that sum to zero are worth three observations.
        return correlation_gap(agreement, usual, (SIZE - 1) * answers)

    def describe(self, agreement: float, usual: float, answers: int) -> str:
        return (
            f"Their choices in {answers} tuples correlate {agreement:.2f} with the others’ scores; "
            f"the median is {usual:.2f}."
        )


def _places(judgments: Judgments, end: str) -> NDArray:
    """Where in the tuple as listed the choice stands."""
    return _ORDERS[judgments["arrangement"], judgments[f"{end}_position"] - 1]
