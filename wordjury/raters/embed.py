"""Vectors from a server: `embed:NAME`. It is sent only the words that a standard needs."""

import copy
import math
from collections.abc import Sequence
from threading import Event
from typing import Self

import numpy as np

from wordjury.errors import InputError
from wordjury.language.common_words import language_of
from wordjury.progress import Progress, silent
from wordjury.raters.calling import CalledModel, call_each, served_recipe
from wordjury.raters.client import Client, Failure, parsed
from wordjury.raters.kept import KeptReplies
from wordjury.spaces.lookup import Lookup
from wordjury.spaces.model import Model
from wordjury.spaces.vectors import VectorModel
from wordjury.standards import Standard
from wordjury.standards.base import Options

BATCH = 32  # Words a call. Some servers take no more.
_FLOAT = "<f4"


class Embedder(CalledModel):
    kind = "embed"
    scores_pairs = ranks = True
    progress: Progress = staticmethod(silent)

    def reporting_to(self, progress: Progress) -> Self:
        model = copy.copy(self)
        model.progress = progress
        return model

    def calls(self, standards: Sequence[Standard]) -> int:
        sent: set[str] = set()
        calls = 0
        for standard in standards:
            texts = set(self._kept.lacking(_texts(self._needed_by(standard)))) - sent
            calls += math.ceil(len(texts) / BATCH)
            sent |= texts
        return calls

    def _needed_by(self, standard: Standard) -> Sequence[str]:
        """Only a type knows which words it will ask for, so its scoring is begun, and cut short."""
        if self.lacks(standard):
            return []
        words = standard.type.words(standard.table)
        language = standard.language or language_of(words) or self.language
        try:
            standard.type.measure(standard, Lookup(_Listener(()), language), Options())
        except _Wanted as wanted:
            return wanted.words
        return words

    def prepared_for(self, words: Sequence[str]) -> VectorModel:
        texts, kept = _texts(words), self._kept
        with kept.turn(self.progress):
            self._fetch(kept.lacking(texts))
        found = kept.read(texts)
        rows = [np.frombuffer(found.get(text, b""), _FLOAT) for text in texts]
        if len({len(row) for row in rows}) > 1:
            cause = f"the server's {self.name} has changed its length of vector: delete this file"
            raise InputError(cause, file=kept.path)
        return VectorModel(texts, np.array(rows), **self.about)

    @property
    def _kept(self) -> KeptReplies:
        return KeptReplies(self.kind, self.server.address, self.recipe["called"])

    def _fetch(self, texts: list[str]) -> None:
        client, kept = Client(self.server), self._kept

        def fetch(batch: tuple[str, ...], stop: Event) -> None:
            body = {"model": self.recipe["called"], "input": batch, "encoding_format": "float"}
            matrix = _vectors(client.post("embeddings", body, stop), len(batch))
            kept.write({text: row.tobytes() for text, row in zip(batch, matrix, strict=True)})

        batches = [tuple(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
        self.before_making(len(batches))
        step = f"Getting vectors from {self.name}"
        call_each(
            batches, fetch, at_once=self.at_once, tolerated=0, step=step, progress=self.progress
        )


class _Wanted(Exception):
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words


class _Listener(Model):
    takes_any_word = True

    def prepared_for(self, words: Sequence[str]) -> Model:
        raise _Wanted(words)


def _texts(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(word.replace("_", " ") for word in words if word))


def _vectors(raw: str, count: int) -> np.ndarray:
    """A server may list them in any order."""
    try:
        listed = enumerate(parsed(raw)["data"])
        by_place = {entry.get("index", place): entry["embedding"] for place, entry in listed}
        with np.errstate(over="ignore"):
            matrix = np.array([by_place[place] for place in range(count)], dtype=_FLOAT)
        if (
            len(by_place) == count
            and matrix.ndim == 2
            and matrix.size
            and np.isfinite(matrix).all()
        ):
            return matrix
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        pass
    raise Failure("the model server's reply is not one vector for each word", raw)


def open_model(
    name: str,
    *,
    endpoint: str | None = None,
    concurrency: int | None = None,
    max_calls: int | None = None,
) -> Embedder:
    """What `embed:NAME` stands for. It makes no call."""
    model = Embedder(name=name, recipe=served_recipe("embedding server", name, endpoint))
    model.set_up(endpoint, concurrency, max_calls)
    return model
