"""The figures of a standard with a score for each item, and of a result on one."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordjury.figures import COLOURS, Chart
from wordjury.items import Shape
from wordjury.standards.wording import labels_of, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED_ITEMS = 8
_MOST_LABELS = 45
_MOST_VECTOR_POINTS = 4000


def _means(shape: Shape, table: pd.DataFrame) -> pd.DataFrame:
    # An imported table's further columns are text.
    known = [name for name in ("ci_low", "ci_high") if table.dtypes.get(name) == np.float64]
    contexts = [name for name in shape.contexts if name in table]
    means = table[[*shape.words, *contexts, "score", *known]]
    return means.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _plot_means(shape: Shape, axes: "Axes", table: pd.DataFrame) -> None:
    places, interval = np.arange(1, len(table) + 1), "ci_low" in table and "ci_high" in table
    if len(table) > _MOST_LABELS:
        if interval:
            axes.fill_between(places, table["ci_low"], table["ci_high"], alpha=0.3, linewidth=0)
        axes.plot(places, table["score"])
        axes.set(xlabel="Items, highest first", ylabel="Score")
        return
    axes.figure.set_figheight(max(3, 1 + 0.16 * len(table)))  # type: ignore[union-attr]
    if interval:
        axes.hlines(places, table["ci_low"], table["ci_high"], alpha=0.5)
    axes.plot(table["score"], places, "o", markersize=4)
    labels = [shortened(label, 36) for label in labels_of(table, shape)]
    axes.set_yticks(places, labels, fontsize=8)
    axes.set(xlabel="Score", ylim=(len(table) + 0.7, 0.3))
    axes.grid(axis="x")


def _covered(per_item: pd.DataFrame) -> pd.DataFrame:
    return per_item[per_item["covered"]].drop(columns=["covered", "gold_rank", "model_rank"])


def _plot_result(shape: Shape, column: str, axes: "Axes", items: pd.DataFrame) -> None:
    many = len(items) > _MOST_VECTOR_POINTS
    size, alpha = (24, 0.8) if len(items) < 200 else (9, 0.4)
    axes.scatter("score", column, data=items, s=size, alpha=alpha, lw=0, rasterized=many)
    axes.set(xlabel="People's rating", ylabel=f"The model's {column}")
    worst = items.loc[items["rank_error"].abs().nlargest(min(_NAMED_ITEMS, len(items) // 4)).index]
    worst = worst[worst["rank_error"] != 0].sort_values(column)
    axes.scatter("score", column, data=worst, s=24, color=COLOURS[1])
    # The names stand in a column beside the plot, so that they cover no point and no other name.
    low, high = axes.get_ylim()
    heights = _spread(((worst[column] - low) / (high - low)).tolist(), 0.055)
    points = zip(worst["score"], worst[column], strict=True)
    for label, point, height in zip(labels_of(worst, shape), points, heights, strict=True):
        axes.annotate(
            shortened(label, 30),
            point,
            (1.03, height),
            textcoords="axes fraction",
            va="center",
            arrowprops={"arrowstyle": "-", "color": "#bbbbbb", "lw": 0.5, "relpos": (0, 0.5)},
        )


def _spread(heights: list[float], gap: float) -> list[float]:
    """Rising heights between 0 and 1, moved until they are a gap apart."""
    spread: list[float] = []
    for place, height in enumerate(heights):
        lowest = spread[-1] + gap if spread else 0
        spread.append(min(max(height, lowest), 1 - gap * (len(heights) - place)))
    return spread


def scores_chart(shape: Shape, noun: str) -> Chart:
    caption = f"Each {noun}'s score, with its 95% interval where known."
    return Chart("table", caption, partial(_plot_means, shape), partial(_means, shape))


def result_chart(shape: Shape, noun: str, column: str) -> Chart:
    """`column` has the model's number for each item."""
    caption = (
        f"The model's {column} against people's ratings. The named {noun}s are those that it "
        "ranks most unlike people."
    )
    return Chart("per_item", caption, partial(_plot_result, shape, column), _covered)
