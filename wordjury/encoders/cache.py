"""Vectors that have been worked out, by their text."""

from collections.abc import Iterable, Sequence

import numpy as np

from wordjury.sources.store import Store

_FLOAT = "<f4"
_TROUBLE = "the cache cannot be used ({error}): delete it, or set WORDJURY_CACHE"


class VectorCache(Store):
    def __init__(self, identity: object) -> None:
        super().__init__("encoded", identity, _TROUBLE)

    def get(self, texts: Iterable[str]) -> dict[str, np.ndarray]:
        """The vectors of those texts that it has."""
        return {text: np.frombuffer(data, _FLOAT) for text, data in self.read(texts).items()}

    def put(self, texts: Sequence[str], matrix: np.ndarray) -> None:
        vectors = matrix.astype(_FLOAT, copy=False)
        self.write({text: row.tobytes() for text, row in zip(texts, vectors, strict=True)})
