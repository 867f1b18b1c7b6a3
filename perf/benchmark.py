"""Mikolov's analogies and the English table, each as a whole process beside a gensim script.

PEER_PYTHON names a Python with gensim, which takes two to four minutes for each part. Its script
scores the pairs and the analogies; Wordjury's table has Swords' synonyms too.
"""

from collections.abc import Iterator
from pathlib import Path

from perf.scoring_files import Files
from perf.scoring_timing import Row, agree, command, main, peer
from wordjury import fetch
from wordjury.standards.similarity.type import gensim_pairs

ANALOGIES = "google-analogies"


def beside_gensim(work: str, line: list[object], vectors: Path, pairs: list[Path]) -> Row:
    ours = command(*line, repeats=3)
    theirs = peer("gensim_table", vectors, fetch(ANALOGIES), *pairs)
    [sections] = (one["sections"] for one in ours.answer if one["kind"] == "analogies")
    correct = [section["correct"] for section in sections]
    agree(theirs.answer["correct"], correct)
    correlations = [one["spearman"] for one in ours.answer if one["kind"] == "similarity"]
    for their_answer, our_answer in zip(theirs.answer["spearman"], correlations, strict=True):
        agree(their_answer, our_answer)
    return Row(work, ours, "gensim", theirs, f"{sum(correct):,} analogies right for both")


def analogies(files: Files) -> Iterator[Row]:
    vectors = files.vectors(".bin")
    line: list[object] = ["evaluate", vectors, ANALOGIES]
    yield beside_gensim("19,544 analogies from a binary file", line, vectors, [])


def table(files: Files) -> Iterator[Row]:
    vectors, pairs = files.vectors(".txt"), []
    for standard in files.english:
        if standard.kind == "similarity":
            pairs.append(files.folder / f"{standard.name}.tsv")
            pairs[-1].write_text(gensim_pairs(standard.table), "utf-8")
    yield beside_gensim(
        "The English table from a text file", ["benchmark", vectors], vectors, pairs
    )


if __name__ == "__main__":
    main(__doc__, {"analogies": analogies, "table": table})
