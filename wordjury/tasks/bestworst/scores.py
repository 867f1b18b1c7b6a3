"""Best-worst answers become a standard, with an account of how reliable it is."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wordjury.items import Shape
from wordjury.stats.correlations import mean_of
from wordjury.stats.intervals import Z95
from wordjury.tables.read.grid import line_list
from wordjury.tasks import judgments
from wordjury.tasks.base import Analysis
from wordjury.tasks.bestworst import choice_model, counting
from wordjury.tasks.bestworst.choices import NOBODY, Answers, Choices, read_answers
from wordjury.tasks.bestworst.tuples import SIZE


def score_choices(
    frame: pd.DataFrame, member: Shape, method: str, language: str | None
) -> Analysis:
    """`frame` has `item1` to `item4`, `best` and `worst`. `member` is the shape of one item."""
    answers = read_answers(frame, member, language)
    choices, items = answers.choices, answers.items
    with ThreadPoolExecutor(1) as thread:  # The halves take about as long as the scores.
        halves = thread.submit(counting.split_halves, choices, len(items))
        scores, raters = _scores(choices, len(items), method), _raters(answers)
    own = member.columns(items)
    further = items.drop(columns=[*own, *scores, *judgments.OF_EARLIER_PANEL], errors="ignore")
    table = pd.concat([items[own], scores, further], axis=1)
    pearson, spearman = halves.result()
    # The correction would take a negative correlation below -1.
    reliability = float(counting.spearman_brown(pearson, 2)) if pearson > 0 else pearson
    ceiling = math.sqrt(reliability) if reliability > 0 else math.nan
    shown = float(scores["times_shown"].mean())
    statistics = {
        "items": len(items),
        "tuples": int(choices.tuples.max()) + 1,
        "answers": len(choices.shown),
        "raters": len(raters),
        "shown_per_item": shown,
        "method": method,
        "split_half": reliability,
        "split_half_spearman": spearman,
        "leave_one_out_pearson": mean_of(raters["leave_one_out_pearson"]),
        "ceiling": ceiling,
    }
    notes = (*answers.notes, *_cautions(answers), *judgments.case_notes(table, member))
    tables = {"table": table, "raters": raters}
    if math.isnan(ceiling):
        return Analysis(tables, statistics, notes)
    tables["reliability"] = _reliabilities(reliability, shown)
    return Analysis(tables, statistics, notes, {"ceiling": round(ceiling, 6)})


def _scores(choices: Choices, size: int, method: str) -> pd.DataFrame:
    counts = counting.counts(choices, size)
    picks = choice_model.sequential_picks(choices)
    utility = choice_model.fit_utilities(picks, size)
    if method == "counts":
        score, (low, high) = counts["counting"], counting.counting_interval(counts)
    else:
        reach = Z95 * choice_model.standard_errors(picks, utility)
        score, low, high = utility, utility - reach, utility + reach
    scores = pd.DataFrame({"score": score, "ci_low": low, "ci_high": high, "utility": utility})
    # The fit is good to about this many places. Adding 0 turns -0.0 into 0.0.
    fitted = scores.columns if method == "model" else ["utility"]
    return scores.round(dict.fromkeys(fitted, 4)).add(0.0).join(counts).round(6)


def _raters(answers: Answers) -> pd.DataFrame:
    people, names = pd.factorize(answers.people)
    agreement = counting.with_the_others(answers.choices, people, np.ones(len(people)))[0]
    raters = pd.DataFrame(
        {"participant": names, "answers": np.bincount(people), "leave_one_out_pearson": agreement}
    )
    return raters[raters["participant"] != NOBODY]


def _reliabilities(reliability: float, shown: float) -> pd.DataFrame:
    """For up to three times the answers."""
    times = np.arange(1, 31) / 10
    found = counting.spearman_brown(reliability, times)
    return pd.DataFrame({"times_shown": times * shown, "reliability": found}).round(4)


def _cautions(answers: Answers) -> list[str]:
    choices, notes = answers.choices, []
    if not choices.is_whole.all():
        notes.append(
            f"{line_list(answers.people.index[~choices.is_whole])}: one item is both best and "
            "worst, or one of the two is missing. The counts include such answers, and the choice "
            "model leaves them out"
        )
    links = np.repeat(choices.shown[:, 0], SIZE), choices.shown.ravel()
    graph = sparse.coo_array((np.ones(choices.shown.size), links), (len(answers.items),) * 2)
    if (groups := connected_components(graph, directed=False)[0]) > 1:
        notes.append(
            f"the items fall into {groups:,} groups that no answer links, so scores compare "
            "only within a group"
        )
    return notes
