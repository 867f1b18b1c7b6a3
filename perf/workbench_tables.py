"""Reading and writing tables, beside pandas. A sheet gets a tenth of the votes."""

import time
from contextlib import redirect_stdout
from functools import partial

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from wordjury.tables import layouts, read_table
from wordjury.tables.write.writer import write_table

VOTES, SHEET_ROWS, RATED_PAIRS, RATERS = 608_000, 60_800, 3000, 50
_NAMED = ["participant", "stimulus", "candidate", "vote"]


def votes(rows):
    random = np.random.default_rng(0)
    pairs = random.integers(8000, size=rows)
    start = pd.Timestamp("2027-01-04", tz="UTC")
    return pd.DataFrame(
        {
            "participant": _named("p", np.arange(rows) // 400),
            "stimulus": _named("stimulus", pairs // 40),
            "candidate": _named("candidate", pairs),
            "vote": random.choice(["yes", "no", "unsure"], rows),
            "time_ms": random.lognormal(7.5, 0.4, rows).astype(int),
            "answered_at": start + pd.to_timedelta(np.arange(rows) * 137, "ms"),
        }
    )


def ratings(pairs):
    """A column for each rater."""
    cells = np.random.default_rng(0).integers(5, size=(pairs, RATERS))
    table = pd.DataFrame(cells, columns=[f"rater{n + 1}" for n in range(RATERS)])
    table.insert(0, "word1", _named("first", np.arange(pairs)))
    table.insert(1, "word2", _named("second", np.arange(pairs)))
    return table


def _named(stem, numbers):
    return stem + pd.Series(numbers).astype("str")


def beside(name, ours, theirs):
    """Prints both times, and returns both answers."""
    start = time.perf_counter()
    our_answer = ours()
    between = time.perf_counter()
    their_answer = theirs()
    first, second = between - start, time.perf_counter() - between
    figures = f"{first:>8.2f} s   pandas {second:.2f} s, {second / first:.1f} times"
    print(f"{name:<56}{figures}", flush=True)
    return our_answer, their_answer


def write(name, table, path):
    """Both files must read as the same table."""
    theirs = path.with_stem("pandas")
    if path.suffix == ".xlsx":
        table = table.drop(columns="answered_at", errors="ignore")  # pandas takes no time zone.
        save = partial(table.to_excel, theirs, index=False, engine="xlsxwriter")
    else:
        save = partial(table.to_csv, theirs, index=False)
    beside(f"write {name}", lambda: write_table(table, path), save)
    ours, theirs = (_read(one, 5000).filter(regex="^(?!answered_at)") for one in (path, theirs))
    assert_frame_equal(ours, theirs)


def _read(path, rows=None):
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="calamine", nrows=rows)
    return pd.read_csv(path, nrows=rows)


def long_table(rows, path):
    name = f"{rows:,} votes, {path.suffix[1:]}"
    write(name, votes(rows), path)
    path = path.with_stem("pandas")
    ours, theirs = beside(
        f"read {name}", lambda: read_table(path, layouts.VOTES).frame, lambda: _read(path)
    )
    assert_frame_equal(ours[_NAMED].reset_index(drop=True), theirs[_NAMED])


def wide_table(pairs, path):
    name = f"{pairs:,} pairs by {RATERS} raters, {path.suffix[1:]}"
    write(name, ratings(pairs), path)
    path = path.with_stem("pandas")
    ours, theirs = beside(
        f"read {name}",
        lambda: read_table(path, layouts.RATINGS).frame,
        lambda: _read(path).melt(["word1", "word2"], var_name="participant", value_name="rating"),
    )
    by = ["word1", "participant"]
    assert ours.groupby(by)["rating"].mean().equals(theirs.groupby(by)["rating"].mean())


def measure(folder, times):
    for ending, rows in {"csv": VOTES, "xlsx": SHEET_ROWS}.items():
        path = folder / f"table.{ending}"
        with redirect_stdout(None):  # Both sides make their imports first.
            long_table(1000, path)
        long_table(round(rows * times), path)
        wide_table(round(RATED_PAIRS * times), path)
