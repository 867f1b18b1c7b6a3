"""How the votes fell, and what the threshold does."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from wordjury.figures import COLOURS, Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = {"accepted": COLOURS[0], "undecided": COLOURS[4], "rejected": "#999999"}


def _shares(pairs: pd.DataFrame) -> pd.DataFrame:
    shares = pairs.reindex(columns=["yes_share", "verdict"]).dropna()
    # Bins are closed on the right, so that exactly half lies with the rejected.
    bins = (np.ceil(shares["yes_share"].to_numpy(dtype=float) * 20 - 1e-6) - 1).clip(0).astype(int)
    table = pd.DataFrame({"share_from": np.arange(20) / 20, "share_to": np.arange(1, 21) / 20})
    for verdict in ("rejected", "undecided", "accepted"):
        table[verdict] = np.bincount(bins[shares["verdict"] == verdict], minlength=20)
    return table


def _plot_shares(axes: "Axes", table: pd.DataFrame) -> None:
    below = np.zeros(len(table))
    for verdict, colour in _COLOURS.items():
        if table[verdict].any():
            place = {"x": table["share_from"] + 0.025, "width": 0.046, "bottom": below}
            axes.bar(height=table[verdict], color=colour, label=verdict, **place)
            below = below + table[verdict]
    axes.set(
        xlabel="Proportion of yes votes",
        ylabel="Pairs",
        xlim=(0, 1),
        ylim=(0, 1.05 * max(*below, 1)),
    )
    axes.locator_params(axis="y", integer=True)
    if below.any():
        axes.legend()


def _plot_thresholds(axes: "Axes", table: pd.DataFrame) -> None:
    axes.plot(table["threshold"], table["accepted"], "o-", markersize=3, label="accepted")
    if table["undecided"].any():
        most = table["accepted"] + table["undecided"]
        band = axes.fill_between(table["threshold"], table["accepted"], most, label="undecided")
        band.set(color=COLOURS[4], alpha=0.35, linewidth=0)
        axes.legend()
    axes.set(xlabel="A synonym needs more than this proportion of yes votes", ylabel="Synonyms")
    axes.set_ylim(0, None)
    axes.locator_params(axis="y", integer=True)
    axes.grid(axis="y")


CHARTS = {
    "shares": Chart("verdicts", "Pairs by their proportion of yes votes.", _plot_shares, _shares),
    "thresholds": Chart(
        "by_threshold", "How the standard changes with the threshold.", _plot_thresholds
    ),
}
