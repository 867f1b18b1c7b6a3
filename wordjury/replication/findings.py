"""A paper's claims, and whether they hold on other data."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from wordjury.standards.result import Result
from wordjury.stats import LEVEL, bootstrap
from wordjury.stats.significance import FEW_ITEMS, permutation_p

HOLDS, FAILS, UNDECIDED, UNTESTED = "holds", "does not hold", "undecided", "not tested"


@dataclass(frozen=True)
class Outcome:
    verdict: str
    evidence: str


@dataclass(frozen=True)
class Finding:
    """`paper` is the paper's own evidence. `outcomes` has one entry for each way it was retried."""

    claim: str
    paper: str
    outcomes: Mapping[str, Outcome]


def by_margins(margins: ArrayLike, evidence: str) -> Outcome:
    """A claim that figures pass thresholds holds if every margin is positive."""
    least = np.min(margins)
    if np.isnan(least):
        return Outcome(UNTESTED, "too few items are covered")
    return Outcome(HOLDS if least > 0 else FAILS, evidence)


def by_interval(
    difference: float, low: float, high: float, evidence: str, *, confirmed: bool
) -> Outcome:
    """A difference that should be positive holds only if its whole 95% interval is.

    An interval from few items is too narrow, so a test must also have `confirmed` it.
    """
    if math.isnan(low):
        return Outcome(UNTESTED, "the models share too few items")
    verdict = UNDECIDED
    if confirmed and (low > 0 or high < 0):
        verdict = HOLDS if low > 0 else FAILS
    return Outcome(verdict, f"{evidence}; difference {difference:+.3f} ({low:+.3f} to {high:+.3f})")


def beats(first: Result, second: Result, measure: str = "eval1") -> Outcome:
    """By a paired bootstrap over the stimuli that both models cover."""
    both = pd.concat([first.per_item[measure], second.per_item[measure]], axis=1).dropna()
    gains = (both.iloc[:, 0] - both.iloc[:, 1]).to_numpy()
    evidence = "{:.3f} against {:.3f} on {:,} stimuli".format(*both.mean(), len(both))
    low, high = bootstrap.mean_interval(gains)
    confirmed = int(np.count_nonzero(gains)) > FEW_ITEMS or permutation_p(gains) < LEVEL
    return by_interval(pd.Series(gains).mean(), low, high, evidence, confirmed=confirmed)


def findings_table(findings: Iterable[Finding]) -> pd.DataFrame:
    rows = [
        (finding.claim, finding.paper, trial, outcome.verdict, outcome.evidence)
        for finding in findings
        for trial, outcome in finding.outcomes.items()
    ]
    return pd.DataFrame(rows, columns=["claim", "paper", "trial", "verdict", "evidence"])
