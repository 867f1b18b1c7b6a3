"""Reading vectors and scoring them, beside gensim, faiss and the bare matrix product. Then the
other types of standard and commands, at a usual size and at ten times it.

PEER_PYTHON names a Python with gensim, pytrec-eval-terrier and faiss-cpu. At the default sizes the
generated files take 1.2 GB, and the part `large` keeps 2.4 GB more and writes 4.8 GB.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from perf.scoring_files import Files
from perf.scoring_timing import (
    PEER,
    WORDJURY,
    Row,
    Timed,
    agree,
    command,
    inside,
    main,
    peer,
    process,
    small_files,
)

# The items of a usual standard of each kind, for each stimulus of the synonyms.
USUAL = {"norms": 2, "choice": 0.5, "associations": 0.5, "substitutes": 0.25, "pairs": 1.75}
ENGLISH = ("--language", "en")


def to_spearman(work: str, vectors: Path, pairs: Path, repeats: int) -> Row:
    theirs = peer("gensim_pairs", vectors, pairs, repeats=repeats)
    ours = command("evaluate", vectors, pairs, repeats=max(repeats, 3))
    agree(theirs.answer["spearman"], ours.answer[0]["spearman"])
    return Row(work, ours, "gensim", theirs)


def memory(run: Timed, files: Files) -> str:
    return f"memory {run.bytes / (4 * files.count * files.dimensions):.2f} times the matrix"


def starting(files: Files) -> Iterator[Row]:
    small = to_spearman("evaluate on a small file", *small_files(files.folder), repeats=7)
    yield small
    for line in (["--help"], ["evaluate", "--help"]):
        yield small._replace(work=" ".join(line), ours=process(*WORDJURY, *line, repeats=5))


def reading(files: Files) -> Iterator[Row]:
    text, pairs = files.vectors(".txt"), files.pairs(3500)
    row = to_spearman("Text file to Spearman, whole process", text, pairs, repeats=1)
    yield row
    theirs = Timed(**row.theirs.answer["reading"])
    ours = inside(sys.executable, "wordjury_read", text)
    agree(theirs.answer, ours.answer)
    yield Row("Reading all of the text file", ours, "gensim", theirs, memory(ours, files))
    binary = files.vectors(".bin")
    yield to_spearman("Binary file to Spearman, whole process", binary, pairs, repeats=3)


def ranking(files: Files) -> Iterator[Row]:
    inputs, work = (files.vectors(".bin"), files.synonyms()), f"Eval1, {files.stimuli:,} stimuli"
    ours = inside(sys.executable, "wordjury_eval1", *inputs)
    bare = inside(sys.executable, "bare_product", *inputs)
    yield Row(work, ours, "bare product", bare, f"{ours.seconds / bare.seconds:.2f} times its time")
    for name in ("gensim", "faiss"):
        theirs = inside(PEER, f"{name}_eval1", *inputs)
        agree(theirs.answer, ours.answer)
        yield Row(work, ours, f"{name}, top 1,000", theirs)


def types(files: Files) -> Iterator[Row]:
    """Whole commands on a saved model, with their intervals."""
    for kind in ("norms", "choice", "associations", "substitutes"):
        for times in (1, 10):
            standard = files.standard(kind, round(USUAL[kind] * files.stimuli * times))
            ours = command("evaluate", files.vectors(".wjm"), standard, *ENGLISH, repeats=2)
            [result] = ours.answer
            agree(kind, result["kind"])
            work = f"evaluate {kind}, {result['items']:,} items"
            yield Row(work, ours, remark=f"{result['covered']:,} covered")


def tests(files: Files) -> Iterator[Row]:
    """Two saved models, each scored, and the paired test between them."""
    pairs = [files.pairs(round(USUAL["pairs"] * files.stimuli * times)) for times in (1, 10)]
    for standard in (*pairs, files.synonyms(), "google-analogies"):
        line = ["evaluate", files.vectors(".wjm"), standard, "--against", files.rival(), *ENGLISH]
        ours = command(*line, repeats=2)
        [result] = ours.answer
        agree(1, len(result["tests"]))
        yield Row(f"evaluate --against, {result['kind']}, {result['items']:,} items", ours)


def commands(files: Files) -> Iterator[Row]:
    binary, word = files.vectors(".bin"), files.words[100]
    theirs = peer("gensim_neighbours", binary, word, repeats=2)
    ours = command("neighbours", binary, word, repeats=3)
    agree(theirs.answer, [found["word"] for found in ours.answer])
    yield Row("neighbours, from a binary file", ours, "gensim", theirs)
    saved = command("neighbours", files.vectors(".wjm"), word, repeats=3)
    yield Row("neighbours, from a saved model", saved)
    with tempfile.TemporaryDirectory(dir=files.folder) as folder:
        for form, ending in {"a saved model": ".wjm", "text": ".txt"}.items():
            theirs = peer("gensim_convert", binary, Path(folder, f"theirs{ending}"))
            ours = command("convert", binary, "-o", Path(folder, f"ours{ending}"), repeats=2)
            agree(theirs.answer, ours.answer["words"])
            yield Row(f"convert a binary file to {form}", ours, "gensim", theirs)


def large(usual: Files) -> Iterator[Row]:
    """Ten times the words."""
    files = replace(usual, count=10 * usual.count, stimuli=usual.stimuli // 10)
    saved, synonyms, size = files.vectors(".wjm"), files.synonyms(), f"{files.count:,} words"
    ours = inside(sys.executable, "wordjury_large", saved, synonyms)
    agree(files.stimuli, ours.answer)
    remark = f"{memory(ours, files)}, its map included"
    yield Row(f"Eval1, {files.stimuli:,} stimuli, {size}", ours, remark=remark)
    yield Row(f"neighbours, {size}", command("neighbours", saved, files.words[100]))
    with tempfile.TemporaryDirectory(dir=files.folder) as folder:
        binary, again = Path(folder, "large.bin"), Path(folder, "large.wjm")
        yield Row(f"convert to a binary file, {size}", command("convert", saved, "-o", binary))
        yield Row(f"convert to a saved model, {size}", command("convert", binary, "-o", again))


if __name__ == "__main__":
    parts = (starting, reading, ranking, types, tests, commands, large)
    main(__doc__, {part.__name__: part for part in parts})
