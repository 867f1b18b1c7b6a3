"""Transformers beside Sentence Transformers and a plain loop, as whole processes.

It needs the encoder extra. On two cores `words` takes about two minutes, and `contexts` seven,
of which the plain loop takes four.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from perf.building_commands import MINILM
from perf.building_runs import DATA, WORDJURY, Run, run
from wordjury import VectorModel, load_model
from wordjury.encoders import SINGLE
from wordjury.encoders.hub import from_hub
from wordjury.language.word_lists import frequent_words

DISTILBERT = "distilbert/distilbert-base-uncased"
LAST_LAYER = 6
# How far an answer may be from the peer's: a number in a vector, and Spearman's rho.
VECTOR_TOLERANCE = {SINGLE: 1e-5, "bfloat16": 2e-2}
SCORE_TOLERANCE = {SINGLE: 1e-4, "bfloat16": 5e-2}

THEIR_WORDS = """
import sys, numpy, sentence_transformers
name, words, output = sys.argv[1:]
model = sentence_transformers.SentenceTransformer(name)
numpy.save(output, model.encode(open(words, encoding="utf-8").read().splitlines()))
"""
OUR_WORDS = """
import sys, wordjury
name, words, output = sys.argv[1:]
model = wordjury.build("encoder", name, words=open(words, encoding="utf-8").read().splitlines())
wordjury.save_model(model, output)
"""
THEIR_CONTEXTS = """
import json, sys, scipy.stats, torch, transformers
name, path = sys.argv[1:]
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)

def vectors(context):
    before, rest = context.split("<b>")
    word, after = rest.split("</b>")
    start, count = (len(tokenizer.tokenize(part)) for part in (before, word))
    with torch.no_grad():
        given = tokenizer(before + word + after, return_tensors="pt")
        states = model(**given, output_hidden_states=True).hidden_states
    return torch.cat(states)[:, 1 + start : 1 + start + count].mean(1)

rows = [line.split("\\t") for line in open(path, encoding="utf-8")]
cosines = torch.stack([torch.cosine_similarity(vectors(r[5]), vectors(r[6])) for r in rows])
ratings = [float(row[7]) for row in rows]
print(json.dumps([scipy.stats.spearmanr(layer, ratings)[0] for layer in cosines.T]))
"""


def cold(*line: object) -> Run:
    """With no vector cached, and no time spent on asking the Hub for news."""
    with tempfile.TemporaryDirectory() as cache:
        return run(*line, WORDJURY_CACHE=cache, HF_HUB_OFFLINE="1")


def show(work: str, theirs: Run, ours: Run, check: str) -> None:
    times = f"peer {theirs.seconds:.1f} s, Wordjury {ours.seconds:.1f} s"
    print(f"{work}: {times}, {theirs.seconds / ours.seconds:.1f} times; {check}", flush=True)


def words(options: argparse.Namespace, folder: Path) -> None:
    from_hub(MINILM)
    frequent = frequent_words("en", options.words)
    listed, their_file, our_file = folder / "words.txt", folder / "theirs.npy", folder / "ours.wjm"
    listed.write_text("\n".join(frequent), "utf-8")

    def best(*line: object) -> Run:
        return min((cold(*line) for _ in range(options.repeats)), key=lambda one: one.seconds)

    theirs = best(sys.executable, "-c", THEIR_WORDS, MINILM, listed, their_file)
    command = [*WORDJURY, "build", "encoder", MINILM, "--frequent", options.words, "-o", our_file]
    cases = [
        ("the command", SINGLE, command),
        ("a script", SINGLE, [sys.executable, "-c", OUR_WORDS, MINILM, listed, our_file]),
        ("the command", "bfloat16", [*command, "--precision", "bfloat16"]),
    ]
    for interface, precision, line in cases:
        ours = best(*line)
        gap = largest_gap(load_model(our_file), frequent, np.load(their_file))
        if not gap <= VECTOR_TOLERANCE[precision]:
            sys.exit(f"In {precision}, the vectors differ by {gap}.")
        work = f"{len(frequent):,} words, MiniLM in {precision} by {interface}"
        check = f"the numbers differ by at most {gap:.0e}"
        show(f"{work}, beside Sentence Transformers", theirs, ours, check)


def largest_gap(ours: VectorModel, words: list[str], theirs: np.ndarray) -> float:
    """Wordjury reads an underscore as a space, and gives unknown characters no vector."""
    row_of = {word: row for row, word in enumerate(ours.words)}
    places = [at for at, word in enumerate(words) if word.isascii() and "_" not in word]
    return abs(ours.matrix[[row_of[words[at]] for at in places]] - theirs[places]).max()


def contexts(options: argparse.Namespace, folder: Path) -> None:
    """The plain loop gives every layer at one cost, so it is run once."""
    from_hub(DISTILBERT)
    pairs = options.scws.read_bytes().splitlines(keepends=True)[: options.pairs]
    scws = folder / "scws.txt"
    scws.write_bytes(b"".join(pairs))
    theirs = cold(sys.executable, "-c", THEIR_CONTEXTS, DISTILBERT, scws)
    cases = [(layer, SINGLE) for layer in options.layers] + [(LAST_LAYER, "bfloat16")]
    for layer, precision in cases:
        chosen = ["--layer", layer, "--precision", precision, "--json"]
        ours = cold(*WORDJURY, "evaluate", f"hf:{DISTILBERT}", scws, *chosen)
        [result] = json.loads(ours.printed)
        expected = json.loads(theirs.printed)[layer]
        check = f"Spearman {result['spearman']:.4f}, and the peer's {expected:.4f}"
        if not abs(result["spearman"] - expected) <= SCORE_TOLERANCE[precision]:
            sys.exit(f"At layer {layer} in {precision}, the scores differ: {check}.")
        work = f"{len(pairs):,} pairs of SCWS, DistilBERT's layer {layer} in {precision}"
        show(f"{work}, beside a plain loop", theirs, ours, check)


PARTS = {"words": words, "contexts": contexts}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.encoders", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, default=list(PARTS))
    add("--words", type=int, default=20_000)
    add("--repeats", type=int, default=2, help="of each run on the words; the best counts (2)")
    add("--scws", type=Path, default=DATA / "context/scws-ratings.txt", help="as published")
    add("--pairs", type=int, help="take only the first so many of SCWS")
    add("--layers", type=int, nargs="+", default=[1, LAST_LAYER])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            PARTS[name](options, Path(folder))


if __name__ == "__main__":
    main()
