"""Optional second tries at a word that a model lacks: its lemma, or the mean of its tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from wordjury.errors import InputError
from wordjury.items import STIMULUS, Shape
from wordjury.spaces.context import Use, uses_of
from wordjury.spaces.model import Model
from wordjury.spaces.subwords import SubwordModel
from wordjury.spaces.vectors import FurtherRows, VectorModel
from wordjury.spaces.vocabulary import MISSING, are_tagged, without_tag, word_key, word_keys
from wordjury.words import base_language

if TYPE_CHECKING:
    from pandas import DataFrame

_WORDS_TO_TELL_CASE = 2000
_PLAIN_VECTORS = (VectorModel, SubwordModel)


@dataclass(frozen=True)
class Lookup:
    model: Model
    language: str | None = None
    lemmas: bool = False
    phrases: bool = False

    def prepared_for(self, words: Sequence[str]) -> "Lookup":
        return replace(self, model=self.model.prepared_for(self._as_text(words, words)))

    def stimuli(self, words: Sequence[str]) -> tuple[Model, np.ndarray]:
        """Each word's row, and the model that has those rows."""
        words = [self._or_lemma(word) for word in self._as_known(words)]
        model, rows = self.model.rows_for(words)
        if self.phrases:
            model, places, phrases = self._with_phrases(model, words)
            rows[places] = phrases
        return model, rows

    def uses(self, items: "DataFrame", shape: Shape) -> list[list[Use]]:
        """Each of the shape's words in every item's context; none if contexts play no part."""
        has_contexts = any(name in items for name in shape.contexts)
        return uses_of(items, shape) if has_contexts and self.model.reads_context else []

    def for_retrieval(
        self, stimuli: "DataFrame", words: Sequence[str]
    ) -> tuple["Lookup", np.ndarray]:
        """Prepared to rank these words, and the row of each `stimulus` in any `context`."""
        if uses := self.uses(stimuli, STIMULUS):
            model, rows = self.model.in_context(uses[0], words)
        else:
            asked = stimuli["stimulus"].tolist()
            model, rows = self.prepared_for(self._as_text(words, asked)).stimuli(asked)
        return replace(self, model=model), rows

    def candidates(self, words: Sequence[str]) -> np.ndarray:
        """The row under which each word is retrieved, whichever way it is spelled."""
        if are_tagged(words) and not are_tagged(self.model.words):
            words = [without_tag(word) for word in words]
        if self.lemmas:
            words = [word if word in self.model else _lemma(word, self.language) for word in words]
        return self.model.vocabulary.rows_of_keys(word_keys(words))

    def similarities(self, first: Sequence[str], second: Sequence[str]) -> np.ndarray:
        words = [*first, *second]
        model, rows = self.prepared_for(words).stimuli(words)
        return model.score_rows(rows[: len(first)], rows[len(first) :])

    def similarities_in_context(self, first: Sequence[Use], second: Sequence[Use]) -> np.ndarray:
        model, rows = self.model.in_context([*first, *second], [])
        return model.score_rows(rows[: len(first)], rows[len(first) :])

    @property
    def tells_case_apart(self) -> bool:
        """False for a model that is written in one letter case throughout."""
        spellings = self.model.words
        sample = " ".join(spellings[:: len(spellings) // _WORDS_TO_TELL_CASE + 1])
        return not (sample.islower() or sample.isupper())

    def stand_ins(self, words: Sequence[str]) -> np.ndarray:
        """Which words a model that tells letter cases apart has only in another one."""
        if not self.tells_case_apart:
            return np.zeros(len(words), dtype=bool)
        spellings = self.model.words
        rows = self.model.vocabulary.rows(words).tolist()
        found = [
            row != MISSING and word != spellings[row] and word.lower() == spellings[row].lower()
            for word, row in zip(words, rows, strict=True)
        ]
        return np.array(found, dtype=bool)

    def _as_text(self, words: Sequence[str], asked: Sequence[str]) -> Sequence[str]:
        """A model that takes any word would spell out the tag of a standard's `town-n`."""
        if self.model.takes_any_word and are_tagged(asked):
            return [without_tag(word) for word in words]
        return words

    def _as_known(self, words: Sequence[str]) -> Sequence[str]:
        """A standard's `town-n` is `town` to a model that does not tell parts of speech apart."""
        if not are_tagged(words) or are_tagged(self.model.words):
            return words
        return [word if word in self.model else without_tag(word) for word in words]

    def _or_lemma(self, word: str) -> str:
        if not self.lemmas or word in self.model:
            return word
        lemma = _lemma(word, self.language)
        return lemma if lemma in self.model else word

    def _with_phrases(
        self, model: Model, words: Sequence[str]
    ) -> tuple[Model, list[int], np.ndarray]:
        """The model with a row for each phrase whose tokens it has, their places, and the rows."""
        from scipy.sparse import csr_array

        if not isinstance(model, VectorModel) or type(self.model) not in _PLAIN_VECTORS:
            raise InputError(f"--phrases needs plain vectors, which {model.name} is not")
        places, parts, starts = [], [], [0]
        for place in np.flatnonzero(model.vocabulary.rows(words) == MISSING).tolist():
            tokens = map(self._or_lemma, _tokens(words[place], self.language))
            rows = model.vocabulary.rows(tokens).tolist()
            if rows and MISSING not in rows:
                places.append(place)
                parts += rows
                starts.append(len(parts))
        count = len(parts)
        summing = csr_array((np.ones(count), np.arange(count), starts), (len(places), count))
        longer, phrases = FurtherRows.after(model, summing @ model.vectors(np.array(parts, int)))
        return longer, places, phrases


def _tokens(phrase: str, language: str | None) -> list[str]:
    from wordjury.language.tokeniser import tokenise

    return tokenise(word_key(phrase).replace("-", " "), language)


def _lemma(word: str, language: str | None) -> str:
    from wordjury.language.lemmas import has_lemmatiser, lemmatise
    from wordjury.language.tokeniser import Tokeniser

    if base_language(language) == "ja":
        tokens = Tokeniser(language, base_forms=True).text(word)
        return tokens.types[tokens.ids[0]] if len(tokens.ids) == 1 else word
    if not has_lemmatiser(language or "en"):
        raise InputError(f"there is no lemmatiser for the language {language!r}")
    return lemmatise([word_key(word)], language or "en")[0]
