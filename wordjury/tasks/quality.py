"""Signs that a participant did not do the task, each with its evidence in words.

Judgments come as a structured array with the rules' `columns`, one judgment a row. Every flag but
those in `COMPARING` rests on a person's own answers, so it can be known the moment they finish.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Judgments = NDArray[np.void]
Flags = dict[str, str]
Sign = tuple[bool, str]  # whether it is raised, and the evidence

_FIRST_LABELS = {
    "failed_checks": "Failed attention checks",
    "failed_fair_checks": "Failed checks that Prolific accepts",  # asked between trials, not here
    "too_fast": "Impossible speed",
    "outran_clock": "Faster than the server’s clock",  # raised as answers arrive, not here
}
_LAST_LABELS = {
    "away": "Time away from the tab",
    "automated": "Automated browser",  # These two rest on what the browser says.
    "no_input": "No real input",
    "lookalike": "Same unusual answers as others",
}
COMPARING = ("lookalike", "low_agreement")

FEWEST_ANSWERS = 10
FEWEST_PEOPLE = 5
FEWEST_OTHERS = 3
# One-sided 1%: a few answers must not make a careful person look careless by chance.
STANDARD_ERRORS = 2.33
LONG_AWAY_MS = 10 * 60_000

_COMMON = [("person", "i8"), ("item", "i8"), ("counted", "?"), ("time_ms", "i8"), ("away_ms", "i8")]


@dataclass(frozen=True)
class Checks:
    """The attention checks' keys by item, and how many of them one share holds."""

    keys: Mapping[int, str]
    per_share: int


class Rules(ABC):
    """How to tell careless answers to one task. Without `agreement`, nobody is flagged for it."""

    answers: Mapping[str, str]  # The NumPy type of each column that they read, the answer first.
    content: tuple[str, ...] = ()  # The columns of the item's shape that they read.
    own_labels: Mapping[str, str] = {}  # Of the flags in `signs`, but for `too_fast`.
    agreement_name = ""  # Of `panel_agreement`. Empty if people are not expected to agree.

    @property
    def columns(self) -> list[tuple[str, str]]:
        return [*_COMMON, *((name, "O") for name in self.content), *self.answers.items()]

    @property
    def labels(self) -> dict[str, str]:
        """Every flag that can be raised."""
        labels = {**_FIRST_LABELS, **self.own_labels, **_LAST_LABELS}
        if self.agreement_name:
            labels["low_agreement"] = "Low agreement"
        return labels

    @abstractmethod
    def passes(self, answer: Judgments, key: str) -> bool | None:
        """Whether the rows of one trial meet its key. None if the trial was no fair test."""

    @abstractmethod
    def signs(self, own: Judgments) -> dict[str, Sign]:
        """`too_fast`, and the flags particular to this task."""

    def given(self, judgments: Judgments) -> NDArray:
        """What each row says, equal where two people said the same. NaN for nothing."""
        said = judgments[next(iter(self.answers))]
        return np.where(said == "", np.nan, said) if said.dtype == object else said

    def agreement(self, judgments: Judgments, trusted: NDArray) -> dict[int, tuple[float, int]]:
        """Each person's agreement with the others' trusted rows, and on how many answers."""
        return {}

    def standard_errors(self, agreement: float, usual: float, answers: int) -> float:
        """How far below the usual agreement this one lies, where both are shares."""
        low, high = np.arcsin(np.sqrt([agreement, usual]))
        return float(2 * (high - low) * np.sqrt(answers))

    def describe(self, agreement: float, usual: float, answers: int) -> str:
        return f"Others agree with {agreement:.0%} of {answers} answers; the median is {usual:.0%}."

    def panel_agreement(self, judgments: Judgments) -> float:
        """One figure for everybody; NaN while there is too little."""
        found = list(self.agreement(judgments, np.ones(len(judgments), dtype=bool)).values())
        answers = sum(count for _, count in found)
        return sum(share * count for share, count in found) / answers if answers else np.nan


class NumberRules(Rules):
    """For one answer to each item that is a number, or that `values` can put as one."""

    own_labels = {"same_answer": "One answer throughout"}
    agreement_name = "Krippendorff’s alpha"
    fastest_ms = 500
    fewest_alike = FEWEST_ANSWERS

    def __init__(self, answer: str, dtype: str = "f8", *, tolerance: float = 0) -> None:
        """An attention check is passed within `tolerance` of its key."""
        self.answer, self.answers, self.tolerance = answer, {answer: dtype}, tolerance

    def values(self, judgments: Judgments) -> NDArray:
        return judgments[self.answer]

    def passes(self, answer: Judgments, key: str) -> bool:
        return bool(round(abs(self.values(answer)[0] - float(key)), 6) <= self.tolerance)

    def signs(self, own: Judgments) -> dict[str, Sign]:
        answers, fast = len(own), int((own["time_ms"] < self.fastest_ms).sum())
        answer, alike = Counter(own[self.answer].tolist()).most_common(1)[0]
        hasty = answers >= FEWEST_ANSWERS and 4 * fast >= answers
        unvaried = answers >= self.fewest_alike and alike >= 0.98 * answers
        return {
            "too_fast": (hasty, f"Gave {fast} of {answers} answers in under {self.fastest_ms} ms."),
            "same_answer": (unvaried, f"Answered “{answer}” to {alike} of {answers} items."),
        }

    def agreement(self, judgments: Judgments, trusted: NDArray) -> dict[int, tuple[float, int]]:
        from wordjury.stats.correlations import correlations

        values = self.values(judgments)
        items = np.unique(judgments["item"], return_inverse=True)[1]
        people, persons = np.unique(judgments["person"], return_inverse=True)
        others = np.bincount(items, trusted)[items] - trusted
        totals = np.bincount(items, values * trusted)[items] - values * trusted
        means = np.where(others >= FEWEST_OTHERS, totals / np.maximum(others, 1), np.nan)
        found = correlations(persons, values, means)
        return by_person(people, found, np.bincount(persons, ~np.isnan(means)))

    def standard_errors(self, agreement: float, usual: float, answers: int) -> float:
        return correlation_gap(agreement, usual, answers)

    def describe(self, agreement: float, usual: float, answers: int) -> str:
        return (
            f"Their answers to {answers} items correlate {agreement:.2f} with the others’; "
            f"the median is {usual:.2f}."
        )

    def panel_agreement(self, judgments: Judgments) -> float:
        from wordjury.stats.alpha import krippendorff_alpha

        return krippendorff_alpha(judgments["item"], self.values(judgments))


def own_flags(rules: Rules, own: Judgments, checks: Checks) -> Flags:
    """What one person's answers show by themselves."""
    if not len(own):
        return {}
    found = {"failed_checks": _failed(rules, own, checks), **rules.signs(own), "away": _away(own)}
    return {name: evidence for name, (raised, evidence) in found.items() if raised}


def flag_everyone(
    rules: Rules, judgments: Judgments, checks: Checks, compared: Collection[int] | None = None
) -> dict[int, Flags]:
    """Every flag of every person. Agreement is measured on the `compared` items, or on all."""
    from wordjury.tasks.lookalikes import lookalikes

    alike = lookalikes(judgments["person"], judgments["item"], rules.given(judgments))
    order = np.argsort(judgments["person"], kind="stable")
    people, starts = np.unique(judgments["person"][order], return_index=True)
    flags = {
        person: own_flags(rules, judgments[rows], checks)
        for person, rows in zip(people.tolist(), np.split(order, starts[1:]), strict=False)
    }
    if compared is not None:
        judgments = judgments[np.isin(judgments["item"], list(compared))]
    # Whoever is flagged already does not set the norm for the rest.
    doubted = {person for person, found in flags.items() if found.keys() - {"away"}}
    for person, evidence in _low_agreement(rules, judgments, doubted).items():
        flags[person]["low_agreement"] = evidence
    for person, evidence in alike.items():
        flags[person]["lookalike"] = evidence
    return flags


def _low_agreement(rules: Rules, judgments: Judgments, doubted: set[int]) -> dict[int, str]:
    """Those under half the median agreement, by more than chance explains."""
    if not len(judgments):
        return {}
    found = rules.agreement(judgments, ~np.isin(judgments["person"], list(doubted)))
    found = {person: pair for person, pair in found.items() if pair[1] >= FEWEST_ANSWERS}
    norm = [agreement for person, (agreement, _) in found.items() if person not in doubted]
    if len(norm) < FEWEST_PEOPLE:
        return {}
    usual = float(np.median(norm))
    return {
        person: rules.describe(agreement, usual, answers)
        for person, (agreement, answers) in found.items()
        if 2 * agreement < usual
        and rules.standard_errors(agreement, usual, answers) > STANDARD_ERRORS
    }


def _failed(rules: Rules, own: Judgments, checks: Checks) -> Sign:
    met = own[np.isin(own["item"], list(checks.keys))]
    results = [
        rules.passes(met[met["item"] == item], checks.keys[item]) for item in set(met["item"])
    ]
    failed, seen = results.count(False), len(results) - results.count(None)
    # One slip is forgiven, unless there is only one check to go by.
    fewest = 1 if min(checks.per_share, len(checks.keys)) == 1 else 2
    return failed >= fewest and 3 * failed >= seen, f"Failed {failed} of {seen} attention checks."


def _away(own: Judgments) -> Sign:
    away = own["away_ms"][np.unique(own["item"], return_index=True)[1]]
    times, total = int((away >= 1000).sum()), int(away.sum())
    evidence = f"Left the tab for {total / 60_000:.1f} minutes, at {times} of {len(away)} items."
    return total >= LONG_AWAY_MS or (times >= 3 and 10 * times >= len(away)), evidence


def correlation_gap(low: float, high: float, observations: int) -> float:
    """How many standard errors apart two correlations lie, by Fisher's z."""
    z_low, z_high = np.arctanh(np.clip([low, high], -0.999, 0.999))
    return float((z_high - z_low) * np.sqrt(observations - 3))


def by_person(people: NDArray, values: NDArray, counts: NDArray) -> dict[int, tuple[float, int]]:
    """What `Rules.agreement` returns, of the people whose value is defined."""
    rows = zip(people.tolist(), values.tolist(), counts.tolist(), strict=True)
    return {person: (value, int(count)) for person, value, count in rows if not np.isnan(value)}
