"""Which words may be retrieved: the filters, and the list on which all models compete."""

from collections.abc import Collection, Mapping

import numpy as np

from wordjury.errors import InputError
from wordjury.language.common_words import common_lemmas
from wordjury.language.word_lists import most_frequent
from wordjury.spaces.model import Model
from wordjury.spaces.vocabulary import MISSING, word_keys


def common_list(gold: Collection[str], language: str) -> tuple[list[str], list[str]]:
    """The keys of the candidates that `eval1_all` ranks for a standard, and a note if need be."""
    lemmas = common_lemmas(language)
    unlisted = f"there is no word list for {language!r}, so eval1_all ranks the gold words alone"
    return list(dict.fromkeys([*lemmas, *gold])), [] if lemmas else [unlisted]


def mask_of(model: Model, rows: np.ndarray) -> np.ndarray:
    """A mask of the model's words, from rows that may be `MISSING`."""
    mask = np.zeros(len(model.words), dtype=bool)
    mask[rows[rows != MISSING]] = True
    return mask


def familiar(model: Model, norms: Mapping[str, float], above: float) -> np.ndarray:
    """The words that people rated above a familiarity (Kasahara 3.3)."""
    words = [word for word, rating in norms.items() if rating > above]
    if not words:
        highest = max(norms.values(), default=0)
        raise InputError(f"no word has a familiarity above {above:g}; the highest is {highest:g}")
    return mask_of(model, model.vocabulary.rows_of_keys(word_keys(words)))


def frequent(model: Model, count: int, language: str | None) -> np.ndarray:
    """The `count` words of the model that are most frequent in the language."""
    rows = model.vocabulary.candidates
    rows = rows[model.retrievable()[rows]]
    keys = [model.vocabulary.keys[row] for row in rows.tolist()]
    return mask_of(model, rows[most_frequent(keys, count, language)])
