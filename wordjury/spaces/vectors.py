"""A vector for each word, dense or sparse, compared by cosine."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from wordjury.errors import InputError
from wordjury.spaces.model import Model
from wordjury.spaces.threads import threads
from wordjury.spaces.vocabulary import UntaggedVocabulary, are_tagged, without_tag

# Values handled at a time, so that a large matrix is never copied whole.
_CHUNK = 1 << 20


class VectorModel(Model):
    """`matrix` has a row for each word, of any length and number type, and is never copied.

    `prior` is a score for each word that is added to the cosine in retrieval only.
    A word whose vector is zero has no cosine, and counts as one that the model lacks.
    """

    kind = "vectors"
    stored: ClassVar[tuple[str, ...]] = ("matrix", "prior")

    def __init__(
        self, words: Iterable[str], matrix: Any, *, prior: Any = None, **about: Any
    ) -> None:
        super().__init__(words, **about)
        self.sparse = hasattr(matrix, "tocsr")
        self.matrix: Any = matrix.tocsr() if self.sparse else np.asarray(matrix)
        if not self.sparse:
            self.block_rows = 1024  # A dense product is faster the more rows share a pass.
        self.prior = None if prior is None else np.asarray(prior)
        count, shape = len(self.words), self.matrix.shape
        if len(shape) != 2 or shape[0] != count or self.matrix.dtype.kind not in "fiub":
            raise InputError(f"{count:,} words need a row of numbers each, not shape {shape}")
        if self.prior is not None and (
            self.prior.shape != (count,) or not np.isfinite(self.prior).all()
        ):
            raise InputError("the prior needs one finite number for each word")

    @property
    def dimensions(self) -> int:
        return self.matrix.shape[1]

    @property
    def row_count(self) -> int:
        return len(self.words)

    def vectors(self, rows: np.ndarray) -> Any:
        """A copy of these rows, in double precision."""
        return self.matrix[rows].astype(np.float64)

    def unit_rows(self, rows: np.ndarray) -> Any:
        """These rows at length one; a zero vector stays zero."""
        vectors = self.vectors(rows)
        return scale_rows(vectors, self._inverse(_row_dots(vectors, vectors), rows))

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        cosines = np.empty(len(first))
        for part in self._parts(len(first)):
            left, right = self.unit_rows(first[part]), self.unit_rows(second[part])
            defined = (_row_dots(left, left) > 0) & (_row_dots(right, right) > 0)
            cosines[part] = np.where(defined, _row_dots(left, right), np.nan)
        # Equal cosines must tie, whatever the last bits of their sums.
        return cosines.round(12)

    def cosines(self, rows: np.ndarray) -> np.ndarray:
        """The cosine of each of these rows with every word, shape (n, len(words))."""
        queries = self.unit_rows(rows).astype(np.float32)
        if self.sparse:
            return (queries @ self._by_feature).toarray()
        cosines = np.empty((len(rows), len(self.words)), dtype=np.float32)
        for part in self._parts(len(self.words)):
            self._write_cosines(queries, part, cosines[:, part])
        return cosines

    def cosines_among(self, rows: np.ndarray, groups: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        """The `cosines` with each of these groups of words in turn. Each may overwrite the last."""
        queries = self.unit_rows(rows).astype(np.float32)
        if self.sparse:
            for words in groups:
                yield (queries @ self.unit_rows(words).astype(np.float32).T).toarray()
            return
        # Fresh memory for each group would have to be mapped and zeroed again.
        spare = np.empty(len(rows) * max(map(len, groups), default=0), dtype=np.float32)
        for words in groups:
            cosines = spare[: len(rows) * len(words)].reshape(len(rows), len(words))
            for part in self._parts(len(words)):
                self._write_cosines(queries, words[part], cosines[:, part])
            yield cosines

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self._with_prior(self.cosines(rows), slice(None))

    @property
    def scores_apart(self) -> bool:
        return not self.sparse and type(self).scores is VectorModel.scores

    def scores_among(self, rows: np.ndarray, groups: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        if not self.scores_apart:
            return super().scores_among(rows, groups)
        return map(self._with_prior, self.cosines_among(rows, groups), groups)

    def retrievable(self) -> np.ndarray:
        return self._inverse_lengths > 0

    def check(self) -> None:
        self.retrievable()

    def prepared_for(self, words: Sequence[str]) -> Model:
        """Tags, as in `town_NOUN`, are set aside unless the words asked about have the same."""
        if self._untagged is None:
            return self
        if any(without_tag(word) != word and word in self for word in words):
            return self
        return self._untagged

    def _write_cosines(
        self, queries: np.ndarray, words: np.ndarray | slice, out: np.ndarray
    ) -> None:
        np.matmul(queries, self.matrix[words].astype(np.float32, copy=False).T, out=out)
        out *= self._inverse_lengths[words]

    def _with_prior(self, cosines: np.ndarray, words: np.ndarray | slice) -> np.ndarray:
        if self.prior is not None:
            cosines += self.prior[words].astype(np.float32, copy=False)
        return cosines

    @cached_property
    def _untagged(self) -> Model | None:
        if not are_tagged(self.words):
            return None
        untagged = copy.copy(self)
        untagged.vocabulary = UntaggedVocabulary(self.vocabulary)
        return untagged

    @cached_property
    def _inverse_lengths(self) -> np.ndarray:
        def squares_of(part: slice) -> np.ndarray:
            vectors = self.matrix[part]
            return _row_dots(vectors, vectors)

        with threads() as team:
            by_part = list(team.map(squares_of, self._parts(self.matrix.shape[0])))
        squares = np.concatenate(by_part) if by_part else np.empty(0)
        return self._inverse(squares, np.arange(len(squares))).astype(np.float32)

    @cached_property
    def _by_feature(self) -> Any:
        """The unit vectors with a row for each feature, so a query meets only words it shares."""
        by_feature = self.matrix.T.tocsr().astype(np.float32, copy=False)
        by_feature.data = by_feature.data * self._inverse_lengths[by_feature.indices]
        return by_feature

    def _inverse(self, squares: np.ndarray, rows: np.ndarray) -> np.ndarray:
        # Past these lengths a product would leave single precision, and rank by infinities.
        unusable = ~(squares < 1e70)
        if unusable.any():
            word = self.words[rows[unusable.argmax()]]
            cause = f"the vector of {word!r} holds a value that is not finite, or far too large"
            raise InputError(cause, file=self.name or None)
        return np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 1e-70)

    def _parts(self, count: int) -> Iterator[slice]:
        width = self.matrix.nnz // max(len(self.words), 1) if self.sparse else self.dimensions
        step = max(_CHUNK // max(width, 1), 1)
        return (slice(start, start + step) for start in range(0, count, step))


class FurtherRows(VectorModel):
    """Vectors in rows past a model's own, as of phrases. They can be asked, but not retrieved."""

    def __init__(self, model: VectorModel, further: Any) -> None:
        vars(self).update(vars(model))
        self.under, self.further = model, further

    @classmethod
    def after(cls, model: VectorModel, further: Any) -> tuple["FurtherRows", np.ndarray]:
        """The longer model, and the new rows."""
        return cls(model, further), model.row_count + np.arange(further.shape[0])

    @property
    def row_count(self) -> int:
        return self.under.row_count + self.further.shape[0]

    def vectors(self, rows: np.ndarray) -> Any:
        past = rows >= self.under.row_count
        parts = [self.under.vectors(rows[~past]), self.further[rows[past] - self.under.row_count]]
        order = past.argsort(kind="stable").argsort()
        if self.sparse:
            from scipy.sparse import vstack

            return vstack(parts, format="csr")[order]
        return np.concatenate(parts)[order]

    def answerable(self, rows: np.ndarray) -> np.ndarray:
        own = self.under.answerable(np.arange(self.under.row_count))
        return np.append(own, _row_dots(self.further, self.further) > 0)[rows]

    @cached_property
    def _inverse_lengths(self) -> np.ndarray:
        return self.under._inverse_lengths


def scale_rows(vectors: Any, factors: np.ndarray) -> Any:
    """Multiply each row of a dense or CSR matrix by its factor, in place."""
    if isinstance(vectors, np.ndarray):
        vectors *= factors[:, None]
    else:
        vectors.data *= np.repeat(factors, np.diff(vectors.indptr))
    return vectors


def _row_dots(left: Any, right: Any) -> np.ndarray:
    if isinstance(left, np.ndarray):
        return np.einsum("ij,ij->i", left, right, dtype=np.float64)
    return np.asarray(left.astype(np.float64, copy=False).multiply(right).sum(axis=1)).ravel()
