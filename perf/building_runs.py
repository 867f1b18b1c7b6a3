"""A command's time and peak memory, as a process of its own."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WORDJURY = [sys.executable, "-m", "wordjury_site"]

# A process's peak memory starts at its parent's, so a small one stands between.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:])
seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{seconds} {used.ru_utime + used.ru_stime} {used.ru_maxrss / 1024}", end="")
sys.exit(code)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str


def run(*line: object, **environment: str) -> Run:
    command = [sys.executable, "-c", _METER, *map(str, line)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    printed, _, measured = done.stdout.rpartition("\n")
    seconds, cpu_seconds, megabytes = map(float, measured.split())
    return Run(seconds, cpu_seconds, megabytes, printed)
