"""Kasahara's word vectors from a dictionary, reduced by a thesaurus, by SVD, or by both."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from scipy import sparse

from wordjury.builders import rough, svd
from wordjury.builders.selection import select
from wordjury.builders.thesaurus import class_shares, in_classes
from wordjury.errors import InputError
from wordjury.language.lemmas import missing_lemmas
from wordjury.language.tokeniser import Tokeniser, language_of
from wordjury.progress import Progress, silent
from wordjury.reading import Reading
from wordjury.sources.familiarity import FAMILIAR
from wordjury.sources.lexicons import Dictionary, headwords, read_dictionary, read_thesaurus
from wordjury.spaces.vectors import VectorModel

_UNCHANGED_BY_NEW_WORDS = ("features", "definitions", "idf", "shares", "onto")


class ThesaurusVectors(VectorModel):
    """Dictionary vectors over a thesaurus's classes, which can take new words (equation 10).

    `features` are the folded headwords, `definitions` is G₀, `shares` is K, and `onto` is the
    projection of the SVD, if there was one.
    """

    kind = "dictionary"
    stored = ("matrix", "prior", *_UNCHANGED_BY_NEW_WORDS)

    def __init__(
        self,
        words: Iterable[str],
        matrix: Any,
        *,
        features: list[str],
        definitions: sparse.csr_array,
        idf: np.ndarray | None,
        shares: sparse.csr_array,
        onto: np.ndarray | None,
        **about: Any,
    ) -> None:
        super().__init__(words, matrix, **about)
        self.features, self.definitions, self.idf = features, definitions, idf
        self.shares, self.onto = shares, onto
        size, classes = shares.shape
        if (
            (len(features), *definitions.shape) != (size,) * 3
            or (idf is not None and idf.shape != (size,))
            or ((classes, classes) if onto is None else onto.shape) != (classes, self.dimensions)
        ):
            raise InputError("the model's features, definitions and classes do not fit together")

    def with_words(self, source: Any, **reading: Any) -> "ThesaurusVectors":
        """This model and the words of another dictionary. No existing vector changes."""
        added = read_dictionary(source, language=self.language, **reading)
        rows, _, words = headwords(added.entries["word"])
        if known := [word for word in words if word in self]:
            raise InputError(f"the model already has {known[0]!r}", file=added.origin["name"])
        literal = self.idf is None
        tokeniser = Tokeniser(self.language, self.recipe["tokenised"], base_forms=True)
        counts = _counts(added, rows, self.features, tokeniser, literal)
        defining = counts if self.idf is None else rough.weigh(counts, self.idf)
        # No older definition has the new words as features, so their rows of G₀ᵀ are empty.
        defined = sparse.csr_array(counts.shape, dtype=np.float32)
        coefficients = self.recipe["coefficients"]
        expanded = rough.expand(defining, defined, self.definitions, coefficients, literal=literal)
        vectors = in_classes(expanded, self.shares, literal=literal)
        if self.onto is None:
            matrix = sparse.vstack([self.matrix, vectors], format="csr")
        else:
            matrix = np.vstack([self.matrix, vectors @ self.onto])
        recipe = self.recipe | {"added": [*self.recipe.get("added", []), added.origin]}
        notes = [*self.notes, *added.notes, *_without_vectors(words, vectors)]
        parts = {name: getattr(self, name) for name in _UNCHANGED_BY_NEW_WORDS}
        about: dict[str, Any] = self.about | {"recipe": recipe, "notes": notes}
        return ThesaurusVectors([*self.words, *words], matrix, **parts, **about)


def build_dictionary(
    source: Any,
    *,
    thesaurus: Any = None,
    level: int | None = None,
    dimensions: int | None = None,
    exponent: float = 0.0,
    literal: bool = False,
    coefficients: Sequence[float] = rough.COEFFICIENTS,
    keep: Any = (),
    norms: Any = None,
    min_familiarity: float = FAMILIAR,
    frequent: int | None = None,
    phrases: bool = False,
    tokenised: bool = False,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> VectorModel:
    """Equation 2; then equation 9 if there is a `thesaurus`; then SVD if there are `dimensions`.

    `literal` uses raw counts of all words, as the paper prints it. The default leaves out stop
    words and weighs by tf-idf, without which the expansion makes the vectors worse.
    `norms` and `frequent` limit the vocabulary, but the words of the standards in `keep` stay.
    """
    if len(coefficients) != 3 or not (min(coefficients) >= 0 and 0 < sum(coefficients) < 1e6):
        raise InputError("equation 2 takes three coefficients: none negative, and not all zero")
    if level is not None and thesaurus is None:
        raise InputError("a level needs a thesaurus")
    svd.check_settings(dimensions or None, exponent)
    progress("Reading the dictionary", None)
    dictionary = read_dictionary(source, phrases=phrases, **reading)
    language = reading["language"] = _language(dictionary, tokenised)
    classes = None if thesaurus is None else read_thesaurus(thesaurus, **reading)
    rows, keys, words = headwords(dictionary.entries["word"])
    selection = select(norms, min_familiarity, frequent, keep, **reading)
    kept = selection.rows(keys, language)
    words = [words[row] for row in kept]

    progress("Counting the words in definitions", None)
    counts = _counts(
        dictionary, rows, keys, Tokeniser(language, tokenised, base_forms=True), literal
    )
    if not counts.nnz:
        cause = "no definition uses another of its headwords, so the words cannot be compared"
        raise InputError(cause, file=dictionary.origin["name"])
    idf = None if literal else rough.rarities(counts)
    whole = counts if idf is None else rough.weigh(counts, idf)
    progress("Expanding the definitions", None)
    matrix = rough.expand(whole[kept], whole.T.tocsr()[kept], whole, coefficients, literal=literal)

    inputs, notes = [dictionary.origin], [*dictionary.notes, *missing_lemmas(language)]
    shares = onto = None
    if classes is not None:
        progress("Merging features into the thesaurus's classes", None)
        inputs, notes = [*inputs, classes.origin], [*notes, *classes.notes]
        level = classes.level if level is None else level
        shares = class_shares(classes, keys, level)
        matrix = in_classes(matrix, shares, literal=literal)
    notes += _without_vectors(words, matrix)
    vectors: Any = matrix
    if dimensions:
        values, right = svd.decompose(matrix, dimensions, progress=progress)
        onto = svd.projection(values, right, exponent)
        vectors = svd.project(matrix, onto)
        notes += svd.shortfall(vectors, dimensions)

    recipe = {
        "method": "dictionary",
        "inputs": inputs,
        "literal": literal,
        "coefficients": list(coefficients),
        "phrases": phrases,
        "tokenised": tokenised,
        "level": level,
        "dimensions": dimensions,
        "exponent": exponent if dimensions else None,
    }
    about: Any = {"recipe": recipe | selection.recipe(), "language": language, "notes": notes}
    if shares is None:
        return VectorModel(words, vectors, **about)
    return ThesaurusVectors(
        words, vectors, features=keys, definitions=whole, idf=idf, shares=shares, onto=onto, **about
    )


def _language(dictionary: Dictionary, tokenised: bool) -> str | None:
    if tokenised:
        return dictionary.language
    definitions = dictionary.entries["definition"]
    sample = definitions.iloc[:: len(definitions) // 500 + 1].tolist()
    return language_of(sample, dictionary.language, dictionary.origin["name"])


def _counts(
    dictionary: Dictionary, rows: np.ndarray, keys: list[str], tokeniser: Tokeniser, literal: bool
) -> sparse.csr_array:
    """G₀: each headword's counts, summed over its definitions. Synonyms often share one."""
    columns, definitions = dictionary.entries["definition"].factorize()
    counts = rough.count_headwords(definitions.tolist(), keys, tokeniser, keep_stop_words=literal)
    return rough.incidence(rows, columns, (rows.max() + 1, len(definitions))) @ counts


def _without_vectors(words: list[str], matrix: sparse.csr_array) -> list[str]:
    empty = np.flatnonzero(np.diff(matrix.indptr) == 0)
    if not len(empty):
        return []
    return [
        f"{len(empty):,} of {len(words):,} words, such as {words[empty[0]]!r}, have no vector: "
        "their definitions hold no word that is a feature."
    ]
