"""What every model is: something that scores pairs of words, ranks its vocabulary, or both."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wordjury.errors import InputError
from wordjury.progress import Progress
from wordjury.spaces.vocabulary import MISSING, Vocabulary

if TYPE_CHECKING:
    from wordjury.spaces.context import Use
    from wordjury.spaces.lookup import Lookup
    from wordjury.standards import Standard
    from wordjury.standards.base import Options, StandardType
    from wordjury.standards.result import Measured

KINDS: dict[str, type["Model"]] = {}


class Model:
    """The base of all models. A subclass overrides `similarities`, `scores` or both.

    To be saved, it sets `kind`, and lists in `stored` the attributes that its constructor takes
    back as keywords. Each is a NumPy array, a sparse matrix, another model or a JSON value:

        class Lengths(Model):
            kind = "lengths"
            stored = ("lengths",)

            def __init__(self, words, lengths, **about):
                super().__init__(words, **about)
                self.lengths = lengths

            def similarities(self, first, second):
                return -abs(self.lengths[first] - self.lengths[second])

    Loaded arrays are read-only memory maps. Loading finds the kinds in `wordjury.builders`, and
    those in the `model.py` of a task.
    `fitted_on` holds the names and the fingerprints of the standards that it was tuned on.
    """

    kind: ClassVar[str] = ""
    stored: ClassVar[tuple[str, ...]] = ()
    # Its answer is a set without order: `scores` is finite for members and -inf for the rest.
    returns_sets: ClassVar[bool] = False
    # False when a word's absence says only that it was not retrieved, as in a list of top tens.
    closed_vocabulary: ClassVar[bool] = True
    # It has no vocabulary, and is `prepared_for` the words that it is asked about.
    takes_any_word: ClassVar[bool] = False
    # `scores` may be called from several threads at once, each with up to `block_rows` rows.
    thread_safe: ClassVar[bool] = True
    block_rows = 64

    def __init_subclass__(cls) -> None:
        if cls.__dict__.get("kind"):
            KINDS[cls.kind] = cls

    def __init__(
        self,
        words: Iterable[str],
        *,
        name: str = "",
        recipe: Mapping[str, Any] | None = None,
        fitted_on: Iterable[str] = (),
        language: str | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        self.vocabulary = Vocabulary(words)
        self.name = name
        self.recipe = dict(recipe or {})
        self.fitted_on = tuple(fitted_on)
        self.language = language
        self.notes = list(notes)
        # To show what its words look like, even if only a few rows of its file were read.
        self.examples = self.words[:5]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self.words):,} words>"

    def __contains__(self, word: str) -> bool:
        return self.vocabulary.row(word) != MISSING

    @property
    def words(self) -> list[str]:
        return self.vocabulary.words

    @property
    def about(self) -> dict[str, Any]:
        """The constructor's keywords that every model has."""
        keys = ("name", "recipe", "fitted_on", "language", "notes")
        return {key: getattr(self, key) for key in keys}

    @property
    def simulated(self) -> bool:
        """Whether it was made from simulated responses."""
        return self.recipe.get("simulated") is True

    @property
    def scores_pairs(self) -> bool:
        return type(self).similarities is not Model.similarities

    @property
    def ranks(self) -> bool:
        return type(self).scores is not Model.scores

    @property
    def scores_apart(self) -> bool:
        """Whether `scores_among` works out one group at a time, and no other word's score."""
        return False

    @property
    def reads_context(self) -> bool:
        return type(self).in_context is not Model.in_context

    @property
    def settings(self) -> dict[str, Any]:
        """What each result records of it besides its name, such as a revision."""
        return {}

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The similarity of each pair of rows, shape (n,); NaN where the model has none."""
        raise NotImplementedError

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """How well each word answers each of these rows: new floats, shape (n, len(words)).

        Higher is better, -inf is "not retrieved", and NaN is not allowed. The caller drops the
        stimulus itself and breaks ties. A re-ranker lifts its top words above all the rest.
        """
        raise NotImplementedError

    def scores_among(self, rows: np.ndarray, groups: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        """The `scores` for each of these groups of words in turn. Each may overwrite the last."""
        scores = self.scores(rows)
        return (scores.take(group, axis=1) for group in groups)

    def answerable(self, rows: np.ndarray) -> np.ndarray:
        """Which of these rows can be a stimulus."""
        return self.retrievable()[rows]

    def retrievable(self) -> np.ndarray:
        """Which words can be retrieved, as a mask over the vocabulary."""
        return np.ones(len(self.words), dtype=bool)

    def prepared_for(self, words: Sequence[str]) -> "Model":
        """The model to ask about these words. Only one with no vocabulary needs to know them."""
        return self

    def rows_for(self, words: Sequence[str]) -> tuple["Model", np.ndarray]:
        """Each word's row or `MISSING`, and the model that has them: some can make up rows."""
        return self, self.vocabulary.rows(words)

    def in_context(self, uses: Sequence["Use"], words: Sequence[str]) -> tuple["Model", np.ndarray]:
        """As `rows_for`, for words in their sentences. The model is `prepared_for` the `words`."""
        raise NotImplementedError

    def at_layers(self, layer: int | str) -> list["Model"]:
        """This model at one of its layers, or at each for "all"."""
        raise InputError("this kind of model takes no --layer", file=self.name or None)

    def suited_to(self, type: "StandardType") -> "Model":
        """For a model that reads contexts for some types of standard only."""
        return self

    def reporting_to(self, progress: Progress) -> "Model":
        """For a model that works while it is asked, as a transformer does."""
        return self

    def expect(self, standards: Sequence["Standard"]) -> None:
        """Told of all the standards before the first is scored, as one that costs money must be."""

    def lacks(self, standard: "Standard") -> str | None:
        """Why it cannot be scored on this standard, if it cannot."""
        return standard.type.lacks(self)

    def measured_on(self, standard: "Standard", lookup: "Lookup", options: "Options") -> "Measured":
        """A model that answers the participants' own questions goes its own way here."""
        return standard.type.measure(standard, lookup, options)

    def check(self) -> None:
        """Raise `InputError` if any stored value is unusable. It may read the whole model."""

    def score_rows(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """`similarities` for rows that may be `MISSING`."""
        known = (first != MISSING) & (second != MISSING)
        found = np.full(len(first), np.nan)
        if known.any():
            found[known] = self.similarities(first[known], second[known])
        return found

    def score_pairs(self, first: Iterable[str], second: Iterable[str]) -> np.ndarray:
        """The similarity of each pair of words; NaN where the model lacks one."""
        first = list(first)
        words = [*first, *second]
        model, rows = self.prepared_for(words).rows_for(words)
        return model.score_rows(rows[: len(first)], rows[len(first) :])

    def similarity(self, word1: str, word2: str) -> float:
        """The similarity of two words; NaN if the model lacks one."""
        return float(self.score_pairs([word1], [word2])[0])
