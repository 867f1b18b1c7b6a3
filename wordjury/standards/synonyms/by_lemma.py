"""A model whose candidates are lemmas, so that retrieving `shores` is retrieving `shore`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from wordjury.language.lemmas import base_form
from wordjury.spaces.model import Model
from wordjury.spaces.vocabulary import word_key, word_keys


def base_forms(words: Iterable[str], language: str | None) -> list[str]:
    """Word by word, so that a word's lemma never depends on the model's other words.

    Twice, so that `founded` and `found` meet, though the lemmatiser takes `found` for `find`.
    """
    keys = word_keys(list(words))
    twice = word_keys([_base_form(_base_form(key, language), language) for key in keys])
    return [lemma or key for lemma, key in zip(twice, keys, strict=True)]


_base_form = lru_cache(maxsize=1 << 18)(base_form)


class ByLemma(Model):
    """A lemma scores as the best of its `allowed` forms. It is asked by the rows of `model`."""

    def __init__(self, model: Model, allowed: np.ndarray, language: str | None) -> None:
        candidates, words = model.vocabulary.candidates, model.words
        rows = candidates[allowed[candidates]].tolist()
        forms: dict[str, list[int]] = defaultdict(list)
        for row, lemma in zip(
            rows, base_forms([words[row] for row in rows], language), strict=True
        ):
            forms[lemma].append(row)
        # Those with most forms come first, so the lemmas that have an nth form are side by side.
        super().__init__(sorted(forms, key=lambda lemma: -len(forms[lemma])), **model.about)
        self._model, self._forms = model, forms
        nth_forms: dict[int, list[int]] = defaultdict(list)
        for lemma in self.words:
            for nth, row in enumerate(forms[lemma]):
                nth_forms[nth].append(row)
        self._nth_forms = [np.array(nth, dtype=np.intp) for nth in nth_forms.values() or [[]]]
        alike = ("returns_sets", "closed_vocabulary", "thread_safe", "block_rows")
        vars(self).update({name: getattr(model, name) for name in alike})

    def spelling(self, lemma: str) -> str:
        """What stands for it in a list: itself if the model has it, else its shortest form."""
        forms = [self._model.words[row] for row in self._forms.get(lemma, ())]
        own = [form for form in forms if word_key(form) == lemma]
        return min(reversed(own or forms), key=len, default=lemma)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        by_form = self._model.scores_among(rows, self._nth_forms)
        best = next(by_form).copy()
        for scores in by_form:
            having = best[:, : scores.shape[1]]
            np.maximum(having, scores, out=having)
        return best

    def answerable(self, rows: np.ndarray) -> np.ndarray:
        return self._model.answerable(rows)
