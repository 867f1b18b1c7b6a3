"""Words without their inflection, for Japanese and the languages that simplemma knows."""

from collections.abc import Callable, Container, Sequence
from functools import cache, partial

from wordjury.language import japanese
from wordjury.language.word_lists import is_common
from wordjury.words import base_language, fold

# Where simplemma's code for a language is not the usual one.
_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "sh": "hbs", "fil": "tl"}


@cache
def has_lemmatiser(language: str | None) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _code(language) in SUPPORTED_LANGUAGES


def missing_lemmas(language: str | None) -> list[str]:
    """A note, if words of this language are used as they are written."""
    if has_lemmatiser(language) or base_language(language) == "ja":
        return []
    cause = f"there is no lemmatiser for {language!r}" if language else "no --language was given"
    return [f"Inflected forms count as separate words, because {cause}."]


def lemmatise(words: Sequence[str], language: str | None, keep: Container[str] = ()) -> list[str]:
    """The folded lemma of each folded word; the word itself if it is in `keep`.

    A word that is the lemma of another of the words is kept too. So Hungarian temető (cemetery)
    does not become temet (bury) in a text that also has temetőben.
    """
    if not has_lemmatiser(language):
        return list(words)
    lemma_of = _lemmatiser(language)
    lemmas = [word if not word or word in keep else fold(lemma_of(word)) for word in words]
    bases = set(lemmas)
    return [word if word in bases else lemma for word, lemma in zip(words, lemmas, strict=True)]


def base_form(response: str, language: str | None) -> str:
    """A folded response without inflection; in Japanese, in its standard spelling."""
    if base_language(language) == "ja":
        return japanese.standard_spelling(response)
    return " ".join(lemmatise([word], language)[0] for word in response.split())


def is_known(response: str, language: str | None) -> bool:
    """Whether every word of a folded response is listed for the language. False without a list."""
    if not has_lemmatiser(language):
        return all(is_common(word, language) for word in response.split())
    if len(response) < 2:  # simplemma lists every letter, but one typed alone is unfinished.
        return False
    return all(map(_look_up(language), response.split()))


@cache
def _lemmatiser(language: str | None) -> Callable[[str], str]:
    from simplemma import Lemmatizer

    return partial(Lemmatizer(cache_max_size=0).lemmatize, lang=_code(language))


@cache
def _look_up(language: str | None) -> Callable[[str], bool]:
    import simplemma

    return partial(simplemma.is_known, lang=_code(language))


def _code(language: str | None) -> str:
    return _CODES.get(base_language(language), base_language(language))
