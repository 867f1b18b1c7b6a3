"""A word's nearest words."""

from typing import Any

import numpy as np
import pandas as pd

from wordjury.errors import InputError
from wordjury.items import STIMULUS
from wordjury.language.common_words import common_lemmas, language_of
from wordjury.spaces import candidates
from wordjury.spaces.context import Use, uses_of
from wordjury.spaces.model import Model
from wordjury.spaces.ranking import best_places
from wordjury.spaces.storage import as_model
from wordjury.spaces.vocabulary import MISSING, Vocabulary, word_key

_WORDS_TO_TELL_BY = 2000


def neighbours(
    model: Any,
    word: str,
    count: int = 10,
    *,
    context: str | None = None,
    frequent: int | None = None,
    language: str | None = None,
) -> pd.DataFrame:
    """The words that a model retrieves first: `word`, `similarity` and `score`.

    They are in order of `score`, which differs from the similarity in a model that also prefers
    common words or re-ranks. `frequent` keeps to that many of the model's most frequent words.
    `context` is the word's sentence, in which `**` may mark it, for a model that reads one.
    """
    model = as_model(model, language=language)
    if count < 1:
        raise InputError("the number of neighbours must be positive")
    if not model.ranks:
        raise InputError("this model only scores pairs, and has no neighbours", file=model.name)
    language = language or model.language
    words = [word] if model.words else [word, *_common_words(word, language)]
    if context:
        model, rows = model.in_context([_use(model, word, context)], words)
    else:
        model, rows = model.prepared_for(words).rows_for([word])
    if rows[0] == MISSING or not model.answerable(rows)[0]:
        raise InputError(f"the model does not know {word!r}{_hint(model, word)}", file=model.name)
    allowed = model.retrievable()
    if frequent:
        language = language or language_of(model.words[:_WORDS_TO_TELL_BY])
        allowed = allowed & candidates.frequent(model, frequent, language)
    competing = model.vocabulary.key_rows
    [own] = model.vocabulary.rows_of_keys([word_key(word)])
    competing = competing[allowed[competing] & (competing != own)]
    [scores] = model.scores(rows)
    best = _best(model.vocabulary, competing, scores, count)
    similarities = scores[best].astype(float)
    if model.scores_pairs:
        similarities = model.score_rows(rows.repeat(len(best)), best)
    words = [model.words[row] for row in best]
    return pd.DataFrame(
        {"word": words, "similarity": similarities, "score": scores[best].astype(np.float64)}
    )


def _best(vocabulary: Vocabulary, rows: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """The best of these rows. Ties are broken only among those that score high enough."""
    theirs = scores[rows]
    least = theirs[best_places(theirs, count)].min(initial=np.inf)
    contenders = vocabulary.in_tie_order(rows[theirs >= least])
    return contenders[best_places(scores[contenders], count)]


def _use(model: Model, word: str, context: str) -> Use:
    if not model.reads_context:
        raise InputError("this model cannot read a --context", file=model.name)
    [[use]] = uses_of(pd.DataFrame({"stimulus": [word], "context": [context]}), STIMULUS)
    if not use.has_context:
        raise InputError(f"{word!r} is not in the context: mark its form there, as in **{word}**")
    return use


def _common_words(word: str, language: str | None) -> list[str]:
    """What a model ranks if it has no vocabulary."""
    if lemmas := common_lemmas(language or language_of([word]) or ""):
        return lemmas
    raise InputError("this model has no words of its own: name a --language that has a word list")


def _hint(model: Model, word: str) -> str:
    from rapidfuzz import distance, process

    scorer = distance.OSA.distance
    near = process.extract(word_key(word), model.words, scorer=scorer, limit=3, score_cutoff=1)
    found = [other for other, edits, _ in near if edits]
    return f"; it knows {', '.join(map(repr, found))}" if found else ""
