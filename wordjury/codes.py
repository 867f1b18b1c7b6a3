"""Rows as whole numbers, equal where their words or items are, so that arrays can count them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from wordjury.items import Shape
from wordjury.words import fold, normalise, tidy

Codes = NDArray[np.intp]
WordKey = Callable[[str], str]


def word_codes(words: pd.Series, key: WordKey = fold) -> tuple[Codes, NDArray[np.object_]]:
    """A number for each row's word, and the words' keys. Each spelling is looked at once."""
    spellings, distinct = pd.factorize(words, use_na_sentinel=False)
    found = [key(word) if isinstance(word, str) else "" for word in distinct.tolist()]
    codes, keys = pd.factorize(np.array(found, dtype=object))
    return codes[spellings], keys


def respelt(words: pd.Series, spell: Callable[[str], str]) -> pd.Series:
    """`spell` of each word, which is worked out once for each spelling. Gaps stay gaps."""
    codes, distinct = pd.factorize(words)
    spelt = pd.array([spell(word) for word in distinct.tolist()], dtype="str")
    return pd.Series(spelt.take(codes, allow_fill=True), words.index)


def item_codes(frame: pd.DataFrame, shape: Shape, key: WordKey = normalise) -> Codes:
    """A number for each row's item, in order of first appearance. It agrees with `Shape.key`."""
    words = _stacked(frame, shape.words, key)
    if any(name in frame for name in shape.own_contexts):
        contexts = _stacked(frame, shape.own_contexts, key)
        words = joint_codes(words.ravel(), contexts.ravel()).reshape(words.shape)
    if not shape.ordered:
        words = np.sort(words, axis=0)
    codes = np.zeros(len(frame), np.intp)
    if "context" in frame:
        codes = word_codes(frame["context"], key)[0]
    for column in words:
        codes = joint_codes(codes, column)
    return codes


def _stacked(frame: pd.DataFrame, names: tuple[str, ...], key: WordKey) -> Codes:
    """A row of codes for each column, on one numbering."""
    columns = frame.reindex(columns=list(names), fill_value="").astype("str")
    together = pd.concat([columns[name] for name in names], ignore_index=True)
    return word_codes(together, key)[0].reshape(len(names), len(frame))


def joint_codes(first: ArrayLike, second: ArrayLike) -> Codes:
    """A number for each distinct combination of two codes, in order of first appearance."""
    first, second = np.asarray(first, dtype=np.int64), np.asarray(second, dtype=np.int64)
    return pd.factorize(first * (second.max(initial=0) + 1) + second)[0]


def first_rows(codes: Codes) -> Codes:
    """The row where each code first appears, in the order of the codes."""
    rows = np.full(codes.max(initial=-1) + 1, len(codes))
    np.minimum.at(rows, codes, np.arange(len(codes)))
    return rows


def occurrence(codes: ArrayLike) -> Codes:
    """For each row, how many earlier rows have its code."""
    series = pd.Series(np.asarray(codes))
    return series.groupby(series, sort=False).cumcount().to_numpy()


def commonest_spelling(codes: Codes, words: pd.Series) -> NDArray[np.object_]:
    """For each code, the spelling that most rows have; on a tie, the earliest."""
    spellings, distinct = pd.factorize(words)
    variants = joint_codes(codes, spellings)
    rows = first_rows(variants)
    rows = rows[np.argsort(-np.bincount(variants), kind="stable")]
    tidied = np.array([tidy(word) for word in distinct.tolist()], dtype=object)
    return tidied[spellings[rows[first_rows(codes[rows])]]]
