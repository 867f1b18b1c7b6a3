"""The rule that turns a pair's counts of votes into a verdict.

The counts are a table with `yes`, `votes` and the RULE_COLUMNS, one row a pair.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.errors import InputError
from wordjury.items import STIMULUS
from wordjury.tasks.votes.stopping import (
    ACCEPTED,
    REJECTED,
    UNDECIDED,
    StoppingRule,
    votes_to_accept,
)

# The `stop_` columns are NaN without early stopping.
RULE_COLUMNS = ["panel", "threshold", "stop_confidence", "stop_prior_yes", "stop_prior_no"]
NAMES = {ACCEPTED: "accepted", REJECTED: "rejected", UNDECIDED: "undecided"}
LARGEST_STOPPING_PANEL = 2000


def decide(counts: pd.DataFrame) -> NDArray[np.int8]:
    """Accepted on strictly more than the threshold's share of the panel.

    Undecided while the missing votes could change that, unless early stopping has settled it.
    """
    return _decider(counts)(None)


def _decider(counts: pd.DataFrame) -> Callable[[float | None], NDArray[np.int8]]:
    """Gives the verdicts at a threshold, or for None at each pair's own."""
    all_yes, all_votes = counts["yes"].to_numpy(), counts["votes"].to_numpy()
    groups = counts[RULE_COLUMNS].fillna(1.0).groupby(RULE_COLUMNS).indices

    def at(wanted: float | None) -> NDArray[np.int8]:
        states = np.empty(len(counts), dtype=np.int8)
        for (panel, own, confidence, prior_yes, prior_no), rows in groups.items():
            yes, votes = all_yes[rows], all_votes[rows]
            threshold = own if wanted is None else wanted
            if confidence < 1:
                rule = stopping_rule(panel, threshold, confidence, prior_yes, prior_no)
                states[rows] = rule.table[votes, yes]
            else:
                needed = votes_to_accept(panel, threshold)
                settled = [yes >= needed, yes + panel - votes < needed]
                states[rows] = np.select(settled, [ACCEPTED, REJECTED], UNDECIDED)
        return states

    return at


def stopping_rule(
    panel: float, threshold: float, confidence: float, a: float = 1, b: float = 1
) -> StoppingRule:
    """A rule from settings that a user gave."""
    if panel > LARGEST_STOPPING_PANEL:
        raise InputError(f"early stopping takes a panel of at most {LARGEST_STOPPING_PANEL:,}")
    if not 0.5 < confidence <= 1:
        raise InputError("the confidence for stopping must be above 0.5 and at most 1")
    if not (a > 0 and b > 0):
        raise InputError("stop_prior_yes and stop_prior_no must be above 0")
    return StoppingRule(int(panel), threshold, confidence, (a, b))


def by_threshold(counts: pd.DataFrame) -> pd.DataFrame:
    """How the standard would change with the threshold. Stopped pairs are tested afresh."""
    stimuli = max(len(counts.drop_duplicates(STIMULUS.columns(counts))), 1)
    at, rows = _decider(counts), []
    for threshold in sorted({*np.arange(2, 19) / 20, *counts["threshold"].unique()}):
        states = at(threshold)
        verdicts = {name: int((states == state).sum()) for state, name in NAMES.items()}
        rows.append({"threshold": threshold, **verdicts})
    table = pd.DataFrame(rows)
    return table.assign(per_stimulus=(table["accepted"] / stimuli).round(2))


def as_collected(counts: pd.DataFrame) -> pd.DataFrame:
    """The counts under the threshold at which voting stopped, whichever is asked for now."""
    return counts.assign(threshold=counts.get("stop_threshold", counts["threshold"]))


def with_rules(counts: pd.DataFrame) -> pd.DataFrame:
    """Complete and check the rule of each pair in a table of counts.

    A pair with no panel had no quota, so all its votes count and nothing stopped it.
    """
    unstated, votes = counts["panel"].isna(), counts["votes"]
    counts = counts.assign(
        panel=counts["panel"].mask(unstated, votes.clip(lower=commonest(votes[votes > 0]))),
        threshold=counts["threshold"].fillna(0.5),
        stop_confidence=counts["stop_confidence"].mask(unstated),
    )
    if not (counts["panel"].between(1, 10**9) & (counts["panel"] % 1 == 0)).all():
        raise InputError("the panel must be a whole number of people, 1 or more")
    if not counts["threshold"].between(0, 1, inclusive="left").all():
        raise InputError("the threshold must be a proportion from 0 to below 1, such as 0.5")
    return counts.astype({"panel": int})


def commonest(numbers: pd.Series) -> int:
    """The commonest whole number; on a tie, the largest."""
    return int(numbers.mode().max()) if len(numbers) else 0
