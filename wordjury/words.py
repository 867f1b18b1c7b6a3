"""When two spellings are one word."""

import re
import unicodedata
from functools import lru_cache

_SEPARATORS = r",;、，；､،؛\n\r\t"
_BETWEEN_RESPONSES = re.compile(f"[{_SEPARATORS}]")
_BETWEEN_JAPANESE_RESPONSES = re.compile(rf"[{_SEPARATORS}\s]")


def tidy(text: str) -> str:
    """The spelling to show: accents composed and stray white space gone, nothing else changed."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def normalise(text: str) -> str:
    """The key of a researcher's word or context, in which letter case counts."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def fold(word: str) -> str:
    """The key under which spellings count as one word.

    `lower` and not `casefold`, which would merge Maße and Masse. Accents are kept.
    """
    if word.isascii():
        return " ".join(word.lower().split())
    # Lower-casing can leave a letter and a mark that compose, so normalise after it too.
    lowered = unicodedata.normalize("NFKC", word).lower()
    return " ".join(unicodedata.normalize("NFKC", lowered).split())


@lru_cache
def base_language(language: str | None) -> str:
    """`ja` for `ja-JP`, `JA` or `ja_JP`; empty when no language is given."""
    return re.split("[-_]", (language or "").lower())[0]


def split_responses(text: str, language: str | None = None) -> list[str]:
    """The responses in typed text. A phrase stays whole, but in Japanese a space separates."""
    japanese = base_language(language) == "ja"
    between = _BETWEEN_JAPANESE_RESPONSES if japanese else _BETWEEN_RESPONSES
    return [part for part in map(str.strip, between.split(text)) if part]
