"""What `perf.scoring` and `perf.benchmark` share: options, timing, and the printed lines."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from perf.scoring_files import Files, english_standards

PEER = os.environ.get("PEER_PYTHON", sys.executable)
RUNS = Path(__file__).with_name("scoring_runs.py")
WORDJURY = [sys.executable, "-m", "wordjury_site"]
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
# Both sides get every core, the best kernels, and compiled modules as after `pip install`.
_HINDRANCES = (
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "PYTHONDONTWRITEBYTECODE",
)


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu: float
    answer: Any = None
    bytes: int = 0  # The memory that the work added at its peak.


class Row(NamedTuple):
    work: str
    ours: Timed
    peer: str = ""
    theirs: Timed | None = None
    remark: str = ""


def process(*line: object, repeats: int = 1) -> Timed:
    """The best whole-process times, and what it printed."""
    runs = []
    for _ in range(repeats):
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run([*map(str, line)], capture_output=True, text=True)
        runs.append((time.perf_counter() - start, sum(os.times()[2:4]) - cpu))
        if done.returncode:
            sys.exit(done.stderr)
    seconds, cpu = map(min, zip(*runs, strict=True))
    return Timed(seconds, cpu, done.stdout)


def command(*line: object, repeats: int = 1) -> Timed:
    """A `wordjury` command as a whole process."""
    return _parsed(process(*WORDJURY, *line, "--json", repeats=repeats))


def peer(*line: object, repeats: int = 1) -> Timed:
    """One of `scoring_runs` as a whole process of the peers' Python."""
    return _parsed(process(PEER, RUNS, *line, repeats=repeats))


def inside(python: str, *line: object) -> Timed:
    """One of `scoring_runs` that times itself."""
    return Timed(**json.loads(process(python, RUNS, *line).answer))


def agree(theirs: Any, ours: Any) -> None:
    close = isinstance(ours, float) and math.isclose(theirs, ours, abs_tol=2e-4)
    if not (close or theirs == ours):
        sys.exit(f"The answers differ: {theirs} and {ours}")


def small_files(folder: Path) -> tuple[Path, Path]:
    files = Files(folder, count=1000, dimensions=50, stimuli=10, english=[])
    return files.vectors(".txt"), files.pairs(350)


def main(about: str, parts: Mapping[str, Callable[[Files], Iterable[Row]]]) -> None:
    parser = argparse.ArgumentParser(description=about)
    add = parser.add_argument
    add("--only", choices=parts, action="append", help="a part to run; repeatable")
    add("--folder", type=Path, help="keep the generated files here, for other runs to use")
    add("--data", type=Path, default=DATA, help="a folder with the English standards' files")
    add("--words", type=int, default=200_000)
    add("--dimensions", type=int, default=300)
    add("--stimuli", type=int, default=2000, help="the other standards' sizes follow this")
    options = parser.parse_args()
    for name in _HINDRANCES:
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(folder / "compiled"))
        english = english_standards(options.data, folder)
        files = Files(folder, options.words, options.dimensions, options.stimuli, english)
        peer("gensim_pairs", *small_files(folder))  # Compiles the modules.
        command("evaluate", *small_files(folder))
        print(f"{'Seconds (CPU)':<48}{'Peer':<19}{'Peer':>16}{'Wordjury':>15}{'Times faster':>16}")
        for name in options.only or parts:
            for row in parts[name](files):
                print(_line(row), flush=True)


def _parsed(run: Timed) -> Timed:
    return Timed(run.seconds, run.cpu, json.loads(run.answer))


def _line(row: Row) -> str:
    ours, theirs = (
        f"{one.seconds:.2f} ({one.cpu:.2f})" if one else "" for one in (row.ours, row.theirs)
    )
    ratio = ""
    if row.theirs:
        # CPU time comes in ticks of 10 ms, and `--help` may take less than one.
        cpu = row.theirs.cpu / max(row.ours.cpu, 0.01)
        ratio = f"{row.theirs.seconds / row.ours.seconds:.2f} ({cpu:.2f})"
    return f"{row.work:<48}{row.peer:<19}{theirs:>16}{ours:>15}{ratio:>16}  {row.remark}".rstrip()
