"""A corpus, tokenised once into a temporary file, so that memory follows only its vocabulary."""

import tempfile
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd

from wordjury.builders.parallel import Workers, workers
from wordjury.errors import InputError
from wordjury.language.lemmas import lemmatise, missing_lemmas
from wordjury.language.tokeniser import Tokeniser, Tokens, language_of
from wordjury.progress import Progress, silent
from wordjury.sources import conllu, corpus
from wordjury.spaces.vocabulary import word_keys


@dataclass(frozen=True)
class Text:
    """One shard. A token's word is `words[ids]`; `lines` and `sentences` are offsets into `ids`.

    `files` has the number of each line's file, and `first_line` counts the lines before it.
    In parsed text each token has its head's place in `ids`, or `NO_HEAD`, and its relation to it.
    """

    words: np.ndarray
    ids: np.ndarray
    lines: np.ndarray
    sentences: np.ndarray
    files: np.ndarray
    first_line: int
    heads: np.ndarray
    relations: np.ndarray


@dataclass(frozen=True)
class Corpus:
    """`words` are folded and in order of their `counts`, so the first N are the most frequent."""

    name: str
    words: list[str]
    counts: np.ndarray
    lines: int
    files: int
    language: str | None
    inputs: list[dict[str, str]]
    notes: list[str]
    team: Workers
    spool: "_Spool"
    word_of_form: np.ndarray

    @property
    def shards(self) -> int:
        return self.spool.shards

    @property
    def relations(self) -> list[str]:
        """Those of CoNLL-U, as they were met. Plain text has none."""
        return list(self.spool.relations)

    def texts(self) -> Iterator[Text]:
        return self.spool.texts(self.word_of_form)


class _Tokenised(NamedTuple):
    """A shard as a worker hands it back: `uses` of each type, and the file of each line."""

    tokens: Tokens
    uses: np.ndarray
    files: np.ndarray
    done: float
    notes: set[str]
    heads: np.ndarray
    relations: list[str]


class _Spool:
    """The shards in a file. Forms and relations are numbered as they are met."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.forms: dict[str, int] = {}
        self.relations: dict[str, int] = {}
        self.counts = np.zeros(0, np.int64)  # Of each form.
        self.shards = self.lines = self.files = 0

    def add(self, part: _Tokenised) -> None:
        tokens = part.tokens
        forms = _numbered(tokens.types, self.forms)
        relations = _numbered(part.relations, self.relations)
        self.counts = np.pad(self.counts, (0, len(self.forms) - len(self.counts)))
        self.counts[forms] += part.uses
        layout = (tokens.lines, tokens.sentences, part.files)
        for array in (forms, tokens.ids, *layout, part.heads, relations):
            np.save(self.file, array)
        self.shards += 1
        self.lines += len(part.files)
        self.files = int(part.files[-1]) + 1

    def texts(self, word_of_form: np.ndarray) -> Iterator[Text]:
        self.file.seek(0)
        first_line = 0
        for _ in range(self.shards):
            arrays = (np.load(self.file) for _ in range(7))
            forms, ids, lines, sentences, files, heads, relations = arrays
            words = word_of_form[forms]
            yield Text(words, ids, lines, sentences, files, first_line, heads, relations)
            first_line += len(files)


def _numbered(names: Iterable[str], numbers: dict[str, int]) -> np.ndarray:
    """Each name's number. A new name is added to `numbers`."""
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)


@contextmanager
def read_corpus(
    sources: Any,
    *,
    language: str | None = None,
    encoding: str | None = None,
    lemmas: bool = True,
    keep: Container[str] = (),
    tokenised: bool = False,
    wrapped: bool = False,
    scheduler: str | None = None,
    cores: int | None = None,
    shard_size: int = corpus.SHARD_CHARACTERS,
    progress: Progress = silent,
) -> Iterator[Corpus]:
    """Read files and folders, or a Series of lines. Words in `keep` are not lemmatised."""
    progress("Reading the text", 0.0)
    parsed = conllu.Reader(lemmas, keep)
    shards, inputs = _shards(sources, language, encoding, shard_size, wrapped, parsed)
    first = next(shards, None)
    if first is None:
        raise InputError("the corpus is empty", file=inputs[0]["name"] if inputs else None)
    if first.sentences is not None:
        lemmas = False  # They are the file's own.
    elif not tokenised:
        language = language_of(first.text[:50_000], language, first.name)
    tokenise = partial(_tokenise, Tokeniser(language, tokenised, lemmas))
    with workers(scheduler, cores) as team, tempfile.TemporaryFile() as file:
        spool, notes = _Spool(file), set(missing_lemmas(language) if lemmas else [])
        for part in team.map(tokenise, chain([first], shards)):
            spool.add(part)
            notes |= part.notes
            progress("Reading the text", part.done)
        if not spool.forms:
            raise InputError("the corpus has no words", file=first.name)
        keys = word_keys(list(spool.forms))
        if lemmas:
            progress("Finding lemmas", None)
            distinct = list(dict.fromkeys(keys))
            lemma_of = dict(zip(distinct, lemmatise(distinct, language, keep), strict=True))
            keys = [lemma_of[key] for key in keys]
        words, totals, word_of_form = _by_frequency(keys, spool.counts)
        yield Corpus(
            name=first.name,
            words=words,
            counts=totals,
            lines=spool.lines,
            files=spool.files,
            language=language,
            inputs=inputs,
            notes=sorted(notes),
            team=team,
            spool=spool,
            word_of_form=word_of_form,
        )


def _shards(
    sources: Any,
    language: str | None,
    encoding: str | None,
    size: int,
    wrapped: bool,
    parsed: conllu.Reader,
) -> tuple[Iterator[corpus.Shard], list[dict[str, str]]]:
    if isinstance(sources, pd.Series):
        return _shards_of_lines(sources.str.replace("\n", " ").tolist(), str(sources.name)), []
    listed: Sequence[Any] = [sources] if isinstance(sources, str | Path) else sources
    found = corpus.corpus_files(listed)
    inputs = [corpus.describe_files(source, files) for source, files in found.items()]
    files = list(chain.from_iterable(found.values()))
    shards = corpus.shards(
        files, language=language, encoding=encoding, size=size, wrapped=wrapped, parsed=parsed
    )
    return shards, inputs


def _shards_of_lines(lines: list[str], name: str, step: int = 50_000) -> Iterator[corpus.Shard]:
    for start in range(0, len(lines), step):
        part = lines[start : start + step]
        yield corpus.Shard("\n".join([*part, ""]), [(0, len(part))], name, start / len(lines))


def _tokenise(tokeniser: Tokeniser, shard: corpus.Shard) -> _Tokenised:
    if shard.sentences is None:
        tokens, heads = tokeniser.text(shard.text), np.zeros(0, np.int32)
    else:
        tokens, heads = _parsed(shard.sentences)
    relations = [word.relation for sentence in shard.sentences or () for word in sentence]
    numbers, lines = zip(*shard.files, strict=True)
    uses = np.bincount(tokens.ids, minlength=len(tokens.types))
    files = np.repeat(np.array(numbers, np.int32), lines)
    return _Tokenised(tokens, uses, files, shard.done, shard.notes, heads, relations)


def _parsed(sentences: list[list[conllu.Word]]) -> tuple[Tokens, np.ndarray]:
    """The tokens, and the place of each one's head among them."""
    words = list(chain.from_iterable(sentences))
    ids, types = pd.factorize(np.array([word.text for word in words], dtype=object))
    starts = np.cumsum([0, *map(len, sentences)], dtype=np.int32)
    heads = np.array([word.head for word in words], np.int32)
    heads = np.where(
        heads == conllu.NO_HEAD, heads, heads + np.repeat(starts[:-1], np.diff(starts))
    )
    return Tokens(list(types), ids.astype(np.int32), starts, np.unique(starts)), heads


def _by_frequency(
    keys: Iterable[str], counts: np.ndarray
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Equally frequent words stand in alphabetical order, however the text was sharded."""
    codes, words = pd.factorize(pd.Index(keys, dtype=str), sort=True)
    totals = np.bincount(codes, counts).astype(np.int64)
    order = np.argsort(-totals, kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return words.take(order).tolist(), totals[order], ranks[codes]
