"""Vectors for uses of words: from the cache, and from the network for those that it lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from wordjury.encoders import SINGLE, loading
from wordjury.encoders.cache import VectorCache
from wordjury.encoders.hub import Source
from wordjury.errors import InputError
from wordjury.progress import Progress
from wordjury.spaces.context import Use

if TYPE_CHECKING:
    from wordjury.encoders.network import Batch

OWN_POOLING = "its own"
LAST = -1

# A change to how vectors are worked out must raise this, or the cache would give the old ones.
_VERSION = 1
_SAVED_AT_A_TIME = 1000


@dataclass(frozen=True)
class Encoding:
    """`pooling` is one of `POOLINGS`, `OWN_POOLING`, or None for the mean of a word's own tokens.

    With `all_layers`, a pass fills the cache for every layer, since the others will be asked for.
    """

    source: Source
    layer: int = LAST
    pooling: str | None = None
    all_layers: bool = False
    precision: str = SINGLE

    def vectors(self, uses: Sequence[Use], progress: Progress) -> np.ndarray:
        """A row for each use, which is zero where the tokeniser cannot spell the word."""
        keys = [f"{use.spans} {use.text}" for use in uses]
        by_key, cache = dict(zip(keys, uses, strict=True)), self._cache(self.layer)
        if lacking := cache.lacking(by_key):
            self._encode(lacking, [by_key[key] for key in lacking], progress)
        found = cache.get(by_key)
        return np.stack([found[key] for key in keys]) if keys else np.zeros((0, 1), np.float32)

    def _cache(self, layer: int) -> VectorCache:
        identity = {"revision": self.source.revision, "layer": layer, "pooling": self.pooling}
        return VectorCache(identity | {"precision": self.precision, "version": _VERSION})

    def _encode(self, keys: list[str], uses: list[Use], progress: Progress) -> None:
        """Vectors are saved as they come, so that a run which is stopped can go on."""
        progress("Loading the encoder", None)
        layers = [self.layer]
        if self.all_layers:
            layers = list(range(last_layer(self.source, self.precision) + 1))
        done, places, parts = 0, [], []
        for batch, vectors in self._batches(uses, layers):
            if not np.isfinite(vectors).all():
                raise InputError("it gives values that are not finite", file=self.source.name)
            done += len(batch)
            places += batch
            parts.append(vectors)
            if len(places) >= _SAVED_AT_A_TIME or done == len(uses):
                for layer, matrix in zip(layers, np.concatenate(parts, axis=1), strict=True):
                    self._cache(layer).put([keys[place] for place in places], matrix)
                places, parts = [], []
            progress("Encoding the words", done / len(uses))

    def _batches(self, uses: list[Use], layers: list[int]) -> Iterator["Batch"]:
        if self.pooling == OWN_POOLING:
            return _loaded(self.source, self.precision, whole=True).encode(
                [use.text for use in uses]
            )
        network = _loaded(self.source, self.precision, whole=False)
        numbers = [network.last_layer if layer == LAST else layer for layer in layers]
        return network.encode(uses, numbers, self.pooling)


def last_layer(source: Source, precision: str) -> int:
    """It is cached too, so that a run with nothing new to encode never loads PyTorch."""
    if source.network_folder is None:
        raise InputError("it is a table of vectors, and has no layers", file=source.name)
    cache, key = VectorCache({"about": "layers"}), source.revision
    if cache.lacking([key]):
        cache.put([key], np.array([[_loaded(source, precision, whole=False).last_layer]]))
    return int(cache.get([key])[key][0])


@lru_cache(maxsize=1)
@loading()
def _loaded(source: Source, precision: str, *, whole: bool) -> Any:
    """Networks are large, so one is kept at a time. `whole` has the steps after the transformer."""
    if whole:
        from wordjury.encoders.library import SentenceEncoder

        return SentenceEncoder(source, precision)
    from wordjury.encoders.network import Network

    return Network(source, precision)
