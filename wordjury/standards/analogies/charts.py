"""The figure of a result on analogies."""

from typing import TYPE_CHECKING

from wordjury.figures import COLOURS, Chart
from wordjury.standards.wording import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame

_MOST_SECTIONS = 40


def _plot(axes: "Axes", sections: "DataFrame") -> None:
    shown = sections.head(_MOST_SECTIONS)
    places = range(len(shown))
    axes.barh(places, shown["accuracy"].fillna(0), color=COLOURS[5], label="Covered analogies")
    axes.barh(places, shown["accuracy_all"], height=0.4, color=COLOURS[0], label="All analogies")
    axes.set_yticks(places, [shortened(name, 32) for name in shown["section"]])
    axes.set(xlabel="Accuracy", xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5))
    axes.grid(axis="x")
    axes.figure.legend(loc="outside lower center", ncols=2)


SECTIONS = Chart("sections", "The proportion of right answers in each section.", _plot)
