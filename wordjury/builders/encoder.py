"""A transformer's vectors for a list of words, as an ordinary model that needs no PyTorch."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np

from wordjury.builders.selection import digest
from wordjury.encoders import hub
from wordjury.encoders.model import Encoder
from wordjury.errors import InputError
from wordjury.language.word_lists import frequent_words
from wordjury.progress import Progress, silent
from wordjury.sources.lexicons import read_words
from wordjury.spaces.vectors import VectorModel
from wordjury.words import tidy

FREQUENT_WORDS = 50_000


def build_encoder(
    source: str | os.PathLike[str] | Encoder,
    *,
    words: Iterable[str] | None = None,
    frequent: int | None = None,
    keep: Iterable[Any] = (),
    layer: int | None = None,
    pooling: str | None = None,
    precision: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> VectorModel:
    """Vectors for `words`, or for the language's `frequent` commonest ones (English by default).

    `source` is a name on Hugging Face or a folder, with or without `hf:`, or an opened encoder.
    `keep` adds the words of these gold standards.
    """
    if frequent is not None and frequent < 1:
        raise InputError("--frequent must be positive")
    if words is None:
        words = frequent_words(language or "en", frequent or FREQUENT_WORDS)
    kept = sorted(read_words(keep, language=language, encoding=encoding))
    listed = list(dict.fromkeys(filter(None, map(tidy, [*words, *kept]))))
    if not listed:
        raise InputError("there are no words to encode")

    if not isinstance(source, Encoder):
        progress("Getting the encoder", None)
        source = Encoder.of(hub.locate(source))
    if layer is not None or pooling or precision:
        source = Encoder.of(
            source.source,
            layer=source.layer if layer is None else layer,
            pooling=pooling or source.pooling,
            precision=precision or source.precision,
        )
    model = source.reporting_to(progress).prepared_for(listed)
    unread = np.flatnonzero(~model.retrievable())
    if len(unread) == len(model.words):
        raise InputError("the encoder knows the characters of none of the words", file=source.name)
    if len(unread):
        model.notes.append(
            f"{len(unread):,} of {len(model.words):,} words, such as {model.words[unread[0]]!r}, "
            "have no vector: the encoder does not know their characters."
        )
    model.recipe["words"] = digest(listed)
    model.language = language
    return model
