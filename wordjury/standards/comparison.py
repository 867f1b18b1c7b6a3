"""Two standards side by side: how their scores correlate, and what changed between versions."""

from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from wordjury.codes import item_codes, occurrence
from wordjury.errors import InputError
from wordjury.figures import COLOURS, Chart
from wordjury.items import Shape
from wordjury.standards import Standard
from wordjury.standards.wording import labels_of, shortened
from wordjury.stats.correlations import correlation
from wordjury.stats.labels import Shown, Statistic, described
from wordjury.words import fold, normalise

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED_PAIRS = 6
_STATISTICS = (
    Statistic("stimuli", "Stimuli"),
    Statistic("common", "In both"),
    Statistic("only_first", "Only in the first"),
    Statistic("only_second", "Only in the second"),
    Statistic("spearman", "Spearman"),
    Statistic("pearson", "Pearson"),
    Statistic("jaccard", "Overlap (Jaccard)"),
)


@dataclass(frozen=True)
class Comparison:
    pairs: pd.DataFrame  # Those that disagree most come first.
    statistics: dict[str, Any]

    def described(self) -> dict[str, Shown]:
        return described(_STATISTICS, self.statistics)


class Matches(NamedTuple):
    """The places of the same items in two tables."""

    first: np.ndarray
    second: np.ndarray


def compare_standards(first: Standard, second: Standard) -> Comparison:
    if first.kind != second.kind:
        raise InputError(
            "only two standards of one kind can be compared; "
            f"{first.name} is of the kind {first.kind} and {second.name} of the kind {second.kind}"
        )
    if not first.type.comparable:
        raise InputError(f"{first.type.layout.name} cannot be compared")
    return first.type.compare(first.table, second.table)


def compare_scores(first: pd.DataFrame, second: pd.DataFrame, shape: Shape) -> Comparison:
    """Correlate the `score` of two tables on their common items.

    Items are matched by their own words or by `english1`, `english2`, whichever finds more.
    """
    ways = product(_wordings(first, shape), _wordings(second, shape))
    matches = [match(ours, theirs, shape) for ours, theirs in ways]
    best = max(matches, key=lambda found: len(found.first))
    left, right = first.iloc[best.first], second.iloc[best.second]
    if len(left) < 3:
        raise InputError(
            f"the two standards have too few items in common to compare: {len(left)}; "
            "across languages, one needs the columns english1 and english2"
        )
    x, y = left["score"].to_numpy(dtype=float), right["score"].to_numpy(dtype=float)
    pairs = pd.DataFrame(
        {
            "first_pair": labels_of(left, shape),
            "second_pair": labels_of(right, shape),
            "first_score": x,
            "second_score": y,
            # In standard deviations, since the two may use different scales.
            "difference": (_standardised(y) - _standardised(x)).round(4),
        }
    )
    for name in shape.contexts:
        if name in left:
            pairs[name] = left[name].to_numpy()
    statistics = {
        "common": len(pairs),
        "spearman": correlation(x, y, ranks=True),
        "pearson": correlation(x, y),
        "only_first": len(first) - len(pairs),
        "only_second": len(second) - len(pairs),
        "aligned_by": "words" if best is matches[0] else "english",
    }
    order = np.argsort(-pairs["difference"].abs().to_numpy(), kind="stable")
    return Comparison(pairs.iloc[order].reset_index(drop=True), statistics)


def difference(before: pd.DataFrame, after: pd.DataFrame, shape: Shape, value: str) -> pd.DataFrame:
    """The items that were added or removed, then those whose `value` changed, most first."""
    columns = shape.columns({*before, *after})
    before = before.assign(before=before.get(value, np.nan)).reset_index(drop=True)
    after = after.assign(after=after.get(value, np.nan)).reset_index(drop=True)
    kept = match(before, after, shape, any_case=False)
    moved = after.iloc[kept.second].assign(before=before["before"].to_numpy()[kept.first])
    distance = (moved["after"] - moved["before"]).abs().sort_values(ascending=False, kind="stable")
    changes = [
        after.drop(index=kept.second).assign(change="added"),
        before.drop(index=kept.first).assign(change="removed"),
        moved.loc[distance.index[distance > 1e-9]].assign(change="changed"),
    ]
    return pd.concat(changes, ignore_index=True)[["change", *columns, "before", "after"]]


def match(
    first: pd.DataFrame, second: pd.DataFrame, shape: Shape, *, any_case: bool = True
) -> Matches:
    """The rows of the same items. Repeats match in turn, and the closest spellings match first.

    With `any_case`, an item that is left over matches one that differs only in letter case.
    """
    both = pd.concat([side[shape.columns(side)] for side in (first, second)], ignore_index=True)
    both = both.astype("str").fillna("")
    free = both[(both[list(shape.words)] != "").all(axis=1)]
    orders = dict.fromkeys([replace(shape, ordered=True), shape])
    matches = []
    for spelling, order in product((normalise, fold) if any_case else (normalise,), orders):
        keys = pd.DataFrame({"item": item_codes(free, order, spelling), "row": free.index})
        sides = [keys[keys["row"] < len(first)], keys[keys["row"] >= len(first)]]
        left, right = (side.assign(turn=occurrence(side["item"])) for side in sides)
        matches.append(left.merge(right, on=["item", "turn"]))
        free = free.drop(index=[*matches[-1]["row_x"], *matches[-1]["row_y"]])
    found = pd.concat(matches).sort_values("row_x")
    rows = found[["row_x", "row_y"]].to_numpy(dtype=int)
    return Matches(rows[:, 0], rows[:, 1] - len(first))


def scatter(first: str, second: str) -> Chart:
    """Two standards of these names, from the `pairs` of `compare_scores`."""

    def plot(axes: "Axes", pairs: pd.DataFrame) -> None:
        x, y = pairs["first_score"][_NAMED_PAIRS:], pairs["second_score"][_NAMED_PAIRS:]
        axes.plot(x, y, "o", markersize=4, alpha=0.6, markeredgewidth=0)
        # Numbers on the points and names in a key, because names on the points would collide.
        for number, pair in enumerate(pairs.head(_NAMED_PAIRS).to_dict("records"), start=1):
            x, y = pair["first_score"], pair["second_score"]
            label = f"{number}  {shortened(pair['first_pair'], 36)}"
            axes.plot(x, y, "o", markersize=5, color=COLOURS[1], label=label)
            axes.annotate(str(number), (x, y), xytext=(3, 3), textcoords="offset points")
        axes.set(xlabel=shortened(first, 60), ylabel=shortened(second, 50))
        axes.figure.legend(loc="outside lower center", ncols=2, title="Those that disagree most")

    return Chart("pairs", "Each common item's score in the two standards.", plot)


def _wordings(table: pd.DataFrame, shape: Shape) -> list[pd.DataFrame]:
    """The items in their own words, and in English if the table has that."""
    english = {f"english{number}": name for number, name in enumerate(shape.words, 1)}
    if not english.keys() <= set(table):
        return [table]
    return [table, table[list(english)].rename(columns=english)]


def _standardised(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / (scores.std() or 1)
