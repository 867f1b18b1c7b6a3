"""What the replications' figures share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from wordjury.figures import new_figure
from wordjury.standards.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def side_by_side(count: int, height: float) -> "Figure":
    """A figure whose `axes` stand in a row and share their vertical scale."""
    figure, single = new_figure(8, height)
    single.remove()
    figure.subplots(1, count, sharey=True)
    return figure


def draw_scores(
    axes: "Axes", results: Mapping[int, Result], measure: str, *, label: str, marker: str
) -> None:
    """A line of scores by the models' size, in the band of their intervals."""
    sizes, scores = list(results), [result[measure] for result in results.values()]
    [line] = axes.plot(sizes, scores, marker=marker, markersize=4, label=label)
    low, high = np.array([result["ci"] for result in results.values()]).T
    axes.fill_between(sizes, low, high, color=line.get_color(), alpha=0.12, lw=0)


def add_legend(figure: "Figure") -> None:
    """Of the last axes' lines, below them all."""
    handles, labels = figure.axes[-1].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=4)
