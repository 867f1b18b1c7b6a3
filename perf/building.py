"""Building models. Beside the peers: window counts, SVD, a whole corpus model, and counting on all
cores and on Dask. Then each command's time and memory, at a size and at ten times it.

All of it takes about a quarter of an hour on two cores, and no part over five minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import wordjury
from perf import building_sources as sources
from perf.building_commands import COMMANDS, at_two_sizes
from perf.building_runs import DATA
from wordjury.builders import svd
from wordjury.builders.corpus import Cooccurrence, build_corpus, cooccurrences
from wordjury.builders.tokenised import read_corpus
from wordjury.builders.weighting import weighted
from wordjury.machine import cores

TOKENS = 10_000_000
SVD_DIMENSIONS = 200
NEIGHBOURS = 10

Seconds = tuple[float, float]  # wall, CPU
Rows = Iterator[str]


def timed(work: Callable[[], Any]) -> tuple[Any, Seconds]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), (time.perf_counter() - wall, time.process_time() - cpu)


def peer(*arguments: object) -> Seconds:
    script = Path(__file__).with_name("building_peers.py")
    command = [os.environ.get("PEER_PYTHON", sys.executable), script, *map(str, arguments)]
    return tuple(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def beside(work: str, ours: Seconds, theirs: Seconds, check: str) -> str:
    times = f"Wordjury {_seconds(ours)}, peer {_seconds(theirs)}"
    return f"{work}: {times}, {theirs[0] / ours[0]:.1f} times; {check}"


def _seconds(seconds: Seconds) -> str:
    return "{:.1f} s ({:.1f} of CPU)".format(*seconds)


def raw_text(options: argparse.Namespace, folder: Path) -> Path:
    return sources.text(options.corpus, options.share, folder / "raw.txt")


def write_sentences(source: Path, target: Path, tokens: float = np.inf) -> int:
    """The text as the peers need it: folded tokens between spaces, a sentence a line."""
    written = 0
    with (
        read_corpus(source, language="en", lemmas=False) as corpus,
        target.open("w", -1, "utf-8") as file,
    ):
        words = np.array([word.replace(" ", "_") for word in corpus.words], dtype=object)
        for text in corpus.texts():
            stream = words[text.words[text.ids]].tolist()
            for start, stop in pairwise(text.sentences.tolist()):
                if written < tokens:
                    file.write(" ".join(stream[start:stop]) + "\n")
                    written += stop - start
    return written


def counts_of(text: Path, how: Cooccurrence, **reading: Any) -> sparse.csr_array:
    with read_corpus(text, language="en", **reading) as corpus:
        return cooccurrences(corpus, how)


def windows(options: argparse.Namespace, folder: Path) -> Rows:
    text, saved = folder / "tokens.txt", folder / "pairs.npy"
    tokens = write_sentences(raw_text(options, folder), text, TOKENS)
    how = Cooccurrence(window=2, positions=0, contexts=10**9)
    counts, ours = timed(lambda: counts_of(text, how, tokenised=True, lemmas=False))
    theirs = peer("counter", text, saved, how.window, how.min_count)
    rows, columns, values = np.load(saved).T
    check = same(counts, sparse.csr_array((values, (rows, columns)), counts.shape))
    yield beside(f"Window counts, {tokens:,} tokens; Python counter", ours, theirs, check)


def same(first: sparse.csr_array, second: sparse.csr_array) -> str:
    if (first != second).nnz:
        sys.exit("The counts differ.")
    return "identical counts"


def decomposition(options: argparse.Namespace, folder: Path) -> Rows:
    how = Cooccurrence(window=8, positions=0, contexts=10**9)
    matrix = weighted(counts_of(raw_text(options, folder), how, lemmas=False), "ppmi")
    sparse.save_npz(folder / "ppmi.npz", matrix, compressed=False)
    vectors, ours = timed(lambda: svd.reduce(matrix, SVD_DIMENSIONS))
    theirs = peer("arpack", folder / "ppmi.npz", folder / "left.npy", SVD_DIMENSIONS)
    pairs = zip(nearest(vectors), nearest(np.load(folder / "left.npy")), strict=True)
    share = np.mean([len(set(one) & set(other)) for one, other in pairs]) / NEIGHBOURS
    work = f"SVD {SVD_DIMENSIONS}, {matrix.nnz:,} non-zeros; ARPACK"
    yield beside(work, ours, theirs, f"{share:.2%} of the top {NEIGHBOURS} neighbours")


def nearest(vectors: np.ndarray, sample: int = 2000) -> list[list[int]]:
    """The neighbours of words spread evenly from the most frequent to the rarest."""
    unit = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    rows = np.arange(0, len(unit), max(len(unit) // sample, 1))
    cosines = unit[rows] @ unit.T
    cosines[np.arange(len(rows)), rows] = -np.inf
    return np.argpartition(-cosines, NEIGHBOURS)[:, :NEIGHBOURS].tolist()


def whole_model(options: argparse.Namespace, folder: Path) -> Rows:
    """Ours starts from the raw text. gensim is given the tokens, and their making is not timed."""
    raw, text, saved = raw_text(options, folder), folder / "sentences.txt", folder / "skipgram.bin"
    tokens = write_sentences(raw, text)
    model, ours = timed(lambda: build_corpus(raw, language="en"))
    theirs = peer("skipgram", text, saved, model.dimensions)
    results = [wordjury.evaluate(one, options.simlex)[0].per_item for one in (model, saved)]
    both = results[0]["covered"] & results[1]["covered"]
    scores = [one["similarity"][both].corr(one["score"], method="spearman") for one in results]
    check = "SimLex {:.3f} against {:.3f} on {} pairs".format(*scores, both.sum())
    work = f"{tokens:,} tokens to {model.dimensions} dimensions; skip-gram"
    yield beside(work, ours, theirs, check)


def sharding(options: argparse.Namespace, folder: Path) -> Rows:
    from distributed import LocalCluster

    text = raw_text(options, folder)

    def count(**where: Any) -> tuple[sparse.csr_array, Seconds]:
        return timed(lambda: counts_of(text, Cooccurrence(), lemmas=False, **where))

    alone, single = count(cores=1)
    counts, ours = count()
    yield beside(f"Counting on {cores()} cores; on one", ours, single, same(counts, alone))
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(folder)}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        count(scheduler=cluster.scheduler_address)  # The workers import their libraries.
        counts, ours = count(scheduler=cluster.scheduler_address)
    work = "Counting on two Dask workers (the client's CPU); on one core"
    yield beside(work, ours, single, same(counts, alone))


BESIDE_PEERS = {
    "windows": windows,
    "svd": decomposition,
    "model": whole_model,
    "sharding": sharding,
}
PARTS = BESIDE_PEERS | {name: partial(at_two_sizes, name) for name in COMMANDS}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.building", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=list(PARTS))
    add("--share", type=float, default=1.0, help="of each source, for a quick trial (1)")
    add("--corpus", type=Path, default=DATA / "corpora/english-novels.txt.gz", help="in English")
    add("--simlex", type=Path, default=DATA / "similarity/SimLex-999.txt")
    add("--swords", type=Path, default=DATA / "synonyms/swords-by-lemma.csv")
    add("--wordnet", type=Path, default=DATA / "lexicon/wordnet-3.0.zip")
    add("--roget", type=Path, default=DATA / "lexicon/roget-1911.txt")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            for row in PARTS[name](options, Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
