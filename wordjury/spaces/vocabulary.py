"""Finding a word in a model: as written, then folded, with space and underscore alike."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from wordjury.errors import InputError
from wordjury.words import fold

MISSING = -1

# The Universal and Penn tags that each of MEN's suffixes stands for.
_TAGS = {"n": "NOUN NN", "v": "VERB VB", "j": "ADJ JJ", "a": "ADJ JJ", "r": "ADV RB"}
_TAGGED = re.compile(
    r"(.+)(?:-([nvjar])|[_|](?:NOUN|PROPN|VERB|AUX|ADJ|ADV|ADP|DET|PRON|NUM|PART|INTJ|[CS]?CONJ"
    r"|PUNCT|SYM|X|SUBST|NNP?S?|VB[DGNPZ]?|JJ[RS]?|RB[RS]?))"
)


def without_tag(word: str) -> str:
    """`town` for `town_NOUN` or `town-n`."""
    tagged = _TAGGED.fullmatch(word)
    return tagged[1] if tagged else word


def are_tagged(words: Sequence[str]) -> bool:
    """Whether a list gives parts of speech as a rule. One `vitamin-a` among others is a word."""
    sample = words[:: len(words) // 200 + 1]
    return 2 * len({word for word in sample if _TAGGED.fullmatch(word)}) > max(len({*sample}), 2)


def word_key(word: str) -> str:
    """The key that a word shares with its other spellings in a model."""
    return fold(word.replace("_", " "))


def word_keys(words: Sequence[str]) -> list[str]:
    """`word_key` of every word, folded as one text, which is several times faster."""
    if len(words) == 0:
        return []
    folded = word_key("\0".join(words)).replace(" \0", "\0").replace("\0 ", "\0")
    keys = folded.split("\0")
    if len(keys) != len(words):
        raise InputError("a word holds a NUL character")
    return keys


class Vocabulary:
    """A model's words, in the order of its rows. Indexes are built when first needed."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = words if isinstance(words, list) else list(words)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def keys(self) -> list[str]:
        return word_keys(self.words)

    @cached_property
    def _written(self) -> dict[str, int]:
        return first_rows(self.words)

    @cached_property
    def by_key(self) -> dict[str, int]:
        """The one row that stands for each key: `apple` if there is one, else the first."""
        if self.keys == self.words:
            return self._written
        rows = first_rows(self.keys)
        if len(rows) < len(self):
            written = self._written
            for key in {key for row, key in enumerate(self.keys) if rows[key] != row}:
                rows[key] = written.get(key, written.get(key.replace(" ", "_"), rows[key]))
        return rows

    def row(self, word: str) -> int:
        """The word's row, or `MISSING`."""
        for spelling in (word, word.replace(" ", "_"), word.replace("_", " ")):
            if spelling in self._written:
                return self._written[spelling]
        return self.by_key.get(word_key(word), MISSING)

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Each word's row, or `MISSING`."""
        return np.fromiter(map(self.row, words), dtype=np.intp)

    def rows_of_keys(self, keys: Iterable[str]) -> np.ndarray:
        """The row that stands for each key, or `MISSING`."""
        return np.fromiter(map(self.by_key.get, keys, repeat(MISSING)), dtype=np.intp)

    @cached_property
    def hashes(self) -> np.ndarray:
        """Of each row's key. They are the same in every model, process and release."""
        return _hashes(self.keys)

    @cached_property
    def key_rows(self) -> np.ndarray:
        """One row for each key."""
        return np.fromiter(self.by_key.values(), dtype=np.intp, count=len(self.by_key))

    @cached_property
    def candidates(self) -> np.ndarray:
        """The `key_rows` in the order that breaks ties: by a fixed hash of the key."""
        return self.key_rows[_tie_order(self.hashes[self.key_rows])]

    def in_tie_order(self, rows: np.ndarray) -> np.ndarray:
        """Some of the `key_rows` as `candidates` orders them, without hashing all the others."""
        return rows[_tie_order(_hashes(self.keys[row] for row in rows.tolist()))]


class UntaggedVocabulary(Vocabulary):
    """The words of a tagged vocabulary. `run` is the first of its rows, and `run-v` the verb."""

    def __init__(self, tagged: Vocabulary) -> None:
        super().__init__(map(without_tag, tagged.words))
        self.tagged = tagged

    def row(self, word: str) -> int:
        parts = _TAGGED.fullmatch(word)
        if not (parts and parts[2]):
            return super().row(word)
        rows = [self.tagged.row(f"{parts[1]}_{tag}") for tag in _TAGS[parts[2]].split()]
        return next((row for row in rows if row != MISSING), MISSING)


def _hashes(keys: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, keys)), dtype=np.uint32)


def _tie_order(hashes: np.ndarray) -> np.ndarray:
    # A CRC is linear, so similar words would keep their order: mix its bits.
    mixed = hashes * np.uint32(0x9E3779B1)
    mixed ^= mixed >> 15
    mixed *= np.uint32(0x85EBCA6B)
    return np.argsort(mixed, kind="stable")


def first_rows(words: Sequence[str]) -> dict[str, int]:
    """The first row of each distinct word."""
    return dict(zip(reversed(words), range(len(words) - 1, -1, -1), strict=True))
