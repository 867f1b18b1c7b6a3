"""Each builder as a user runs it, at a size and at ten times it.

WordNet and Roget's Thesaurus cannot be enlarged, so their sizes are a tenth and the whole.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from perf import building_sources as sources
from perf.building_runs import WORDJURY, Run, run

NEW_WORDS = 10_000
ENCODED_WORDS = 50_000
MINILM = "sentence-transformers/all-MiniLM-L6-v2"

Runs = Iterator[tuple[str, Run]]


@dataclass
class Size:
    """The sources at a share of their size, each written when it is first needed."""

    options: argparse.Namespace
    share: float
    folder: Path

    @cached_property
    def wordnet(self) -> Path:
        return sources.wordnet(self.options.wordnet, self.share, self.folder / "wordnet")

    @cached_property
    def roget(self) -> Path:
        return sources.roget(self.options.roget, self.share, self.folder / "roget.txt")

    @cached_property
    def corpus(self) -> Path:
        return sources.text(self.options.corpus, self.share, self.folder / "corpus.txt")

    @property
    def model(self) -> Path:
        """The last that was built."""
        return self.folder / "model.wjm"

    def build(self, words: str, *files: Path) -> tuple[str, Run]:
        return f"build {words}", run(*WORDJURY, "build", *words.split(), *files, "-o", self.model)

    def evaluations(self, name: str) -> Runs:
        for standard in (self.options.simlex, self.options.swords):
            line = ["evaluate", self.model, standard, "--language", "en", "--min-coverage", 0]
            yield f"evaluate the {name} model on {standard.stem}", run(*WORDJURY, *line)


def dictionary(size: Size) -> Runs:
    yield size.build("dictionary", size.wordnet)
    yield from size.evaluations("dictionary")
    yield size.build("dictionary --dimensions 136 --thesaurus", size.roget, size.wordnet)
    count, older = int(NEW_WORDS * size.share), size.model.replace(size.folder / "older.wjm")
    words = sources.new_words(size.wordnet, count, size.folder / "new.csv")
    yield size.build("extended", older, words)


def thesaurus(size: Size) -> Runs:
    yield size.build("thesaurus", size.roget)


def taxonomy(size: Size) -> Runs:
    yield size.build("taxonomy --measure resnik", size.wordnet)


def corpus(size: Size, times: int = 1) -> Runs:
    text = sources.text(size.options.corpus, times * size.share, size.folder / "text.txt")
    for preset in ("default", "toth", "kasahara"):
        yield size.build(f"corpus --language en --preset {preset}", text)


def parsed_corpus(size: Size) -> Runs:
    """A tenth of the text, since CoNLL-U takes ten times the room."""
    text = sources.parsed_text(size.options.corpus, size.share / 10, size.folder / "text.conllu")
    yield size.build("corpus --language en --unit dependency", text)


def fused(size: Size) -> Runs:
    yield size.build("fused --thesaurus", size.roget, size.wordnet)
    yield from size.evaluations("fused")


def encoder(size: Size) -> Runs:
    with tempfile.TemporaryDirectory() as cache:
        line = ["build", "encoder", MINILM, "--frequent", int(ENCODED_WORDS * size.share)]
        yield "build encoder", run(*WORDJURY, *line, "-o", size.model, WORDJURY_CACHE=cache)


def toth(size: Size) -> Runs:
    files = ["--ratings", size.options.simlex, "--wordnet", size.wordnet]
    yield _replicate("toth", size, *files)


def kasahara(size: Size) -> Runs:
    files = ["--dictionary", size.wordnet, "--thesaurus", size.roget, "--gold", size.options.swords]
    yield _replicate("kasahara", size, *files)


def _replicate(paper: str, size: Size, *files: object) -> tuple[str, Run]:
    line = ["replicate", paper, *files, "--corpus", size.corpus, "--language", "en"]
    return f"replicate {paper}", run(*WORDJURY, *line, "-o", size.folder / paper)


COMMANDS: dict[str, Callable[[Size], Runs]] = {
    "dictionary": dictionary,
    "thesaurus": thesaurus,
    "taxonomy": taxonomy,
    "corpus": corpus,
    "long-corpus": partial(corpus, times=10),
    "parsed-corpus": parsed_corpus,
    "fused": fused,
    "encoder": encoder,
    "toth": toth,
    "kasahara": kasahara,
}


def at_two_sizes(name: str, options: argparse.Namespace, folder: Path) -> Iterator[str]:
    small, large = (
        COMMANDS[name](Size(options, share, Path(tempfile.mkdtemp(dir=folder))))
        for share in (options.share / 10, options.share)
    )
    for (command, first), (_, second) in zip(small, large, strict=True):
        growth = f"{second.seconds / first.seconds:.1f} times as long"
        yield f"[{name}] {command}: {_used(first)}; at ten times that, {_used(second)}; {growth}"


def _used(one: Run) -> str:
    return f"{one.seconds:.1f} s ({one.cpu_seconds:.1f} of CPU), {one.megabytes:,.0f} MB"
