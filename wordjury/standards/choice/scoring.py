"""How often the option nearest to the stimulus is the key."""

import math

import numpy as np
import pandas as pd

from wordjury.items import STIMULUS
from wordjury.spaces.context import Use
from wordjury.spaces.lookup import Lookup
from wordjury.standards.result import Measured
from wordjury.stats.intervals import wilson_interval
from wordjury.stats.outcomes import Outcomes, item_order


def measure_choice(questions: pd.DataFrame, options: np.ndarray, lookup: Lookup) -> Measured:
    """`options` has each question's key, then its wrong ones; empty where it has fewer.

    An unknown option is picked as often as chance would pick it, and the nearest known options
    share the rest. So neither knowing only the key nor the order of options earns anything.
    """
    given = options != ""
    offered = given.sum(axis=1)
    asked = questions.iloc[np.repeat(np.arange(len(questions)), offered)]
    similarities = np.full(options.shape, np.nan)
    if uses := lookup.uses(asked, STIMULUS):
        alone = [Use.alone(option) for option in options[given]]
        similarities[given] = lookup.similarities_in_context(uses[0], alone)
    else:
        stimuli = asked["stimulus"].tolist()
        similarities[given] = lookup.similarities(stimuli, options[given].tolist())
    known = ~np.isnan(similarities)
    values = np.where(known, similarities, -np.inf)
    nearest = values == values.max(axis=1, keepdims=True)
    earned = nearest[:, 0] / nearest.sum(axis=1) * known.sum(axis=1)
    credit = np.where(known[:, 0], earned, 1) / offered
    covered = known.sum(axis=1) == offered
    interval = list(map(float, wilson_interval(credit.mean(), len(credit))))
    figures = {
        "accuracy": float(credit.mean()),
        "ci": interval,
        "ci_all": interval,
        "accuracy_covered": float(credit[covered].mean()) if covered.any() else math.nan,
        "chance": float((1 / offered).mean()),
    }
    chosen = options[np.arange(len(options)), values.argmax(axis=1)]
    per_item = questions.assign(
        covered=covered, chosen=np.where(nearest.sum(axis=1) == 1, chosen, ""), accuracy=credit
    )
    order = item_order(pd.DataFrame(np.column_stack([questions.fillna(""), options])))
    words = np.column_stack([questions["stimulus"], options])
    stand_ins = np.logical_or.reduce([lookup.stand_ins(column) for column in words.T.tolist()])
    outcomes = Outcomes(credit[order] / len(credit), covered[order], stand_ins=stand_ins[order])
    return Measured(int(covered.sum()), figures, per_item, outcomes=outcomes)
