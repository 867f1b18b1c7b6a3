"""A language's common words, and telling the language of words that come without one."""

from collections.abc import Collection
from contextlib import suppress
from functools import cache

from wordjury.language.word_lists import frequent_words, has_frequencies
from wordjury.sources.catalogue import cache_folder
from wordjury.spaces.storage import replacing
from wordjury.spaces.vocabulary import word_keys
from wordjury.words import base_language

COMMON_LEMMAS = 20_000
# Words are clearly of a language if this share is common in it, and far fewer in any other.
_CLEAR_SHARE, _CLEAR_LEAD = 0.6, 0.25
_MOST_FORMS = 200_000


@cache
def common_lemmas(language: str) -> list[str]:
    """The keys of a language's most frequent lemmas; none if there is no list for it."""
    if not (code := base_language(language)).isalpha():
        return []
    from importlib.metadata import version

    # Making the list takes longer than scoring a small model, so it is kept.
    made_by = f"wordfreq-{version('wordfreq')}-simplemma-{version('simplemma')}"
    path = cache_folder() / "common-lemmas" / f"{code}-{COMMON_LEMMAS}-{made_by}.txt"
    with suppress(OSError):
        return path.read_text("utf-8").splitlines()
    lemmas = _listed_lemmas(code) if has_frequencies(code) else []
    with suppress(OSError), replacing(path) as file:
        file.write("\n".join(lemmas).encode())
    return lemmas


def language_of(words: Collection[str]) -> str | None:
    """The language that these words are clearly in, if there is one."""
    keys = {key for key in word_keys(list(words)) if " " not in key}
    if not keys:
        return None
    # Every language's list has borrowed the common English words, but not the other way round.
    if len(keys.intersection(common_lemmas("en"))) / len(keys) >= _CLEAR_SHARE:
        return "en"
    import wordfreq

    keys = {key.casefold() for key in keys}  # as wordfreq's are
    shares = {
        code: sum(len(keys.intersection(band)) for band in wordfreq.read_cBpack(path)) / len(keys)
        for code, path in wordfreq.available_languages("small").items()
    }
    best, second, *_ = sorted(shares, key=shares.__getitem__, reverse=True)
    clear = shares[best] >= _CLEAR_SHARE and shares[best] - shares[second] >= _CLEAR_LEAD
    return best if clear else None


def is_word(token: str) -> bool:
    """False for punctuation, numbers and markup such as `</s>`, which models also have rows for."""
    return any(map(str.isalpha, token)) and set(token).isdisjoint("<>[]{}#@|=\\\ufffd")


def _listed_lemmas(language: str) -> list[str]:
    """Only forms that the language's dictionary knows: names and slang are in few models."""
    from wordjury.language.lemmas import is_known, lemmatise

    forms = frequent_words(language, _MOST_FORMS)
    found: dict[str, None] = {}
    for start in range(0, len(forms), COMMON_LEMMAS):
        keys = word_keys(forms[start : start + COMMON_LEMMAS])
        words = [key for key in keys if is_word(key) and is_known(key, language)]
        found |= dict.fromkeys(word_keys(lemmatise(words, language)))
        if len(found) >= COMMON_LEMMAS:
            break
    return list(found)[:COMMON_LEMMAS]
