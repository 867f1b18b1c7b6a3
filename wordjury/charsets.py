"""Bytes become text: Unicode, or the legacy encoding of a stated language."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from wordjury.errors import InputError
from wordjury.words import base_language

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_LANGUAGES = {
    "cp874": "th",
    "cp932 euc_jis_2004": "ja",
    "gb18030": "zh",
    "cp949": "ko",
    "cp1250": "bs cs hr hu pl ro sk sl sq",
    "cp1251": "be bg kk mk ru sr uk",
    "cp1252": "af ca da de en es eu fi fo fr ga gl id is it ms nb nl nn no pt sv sw tl",
    "cp1253": "el",
    "cp1254": "az tr",
    "cp1255": "he",
    "cp1256": "ar fa ur",
    "cp1257": "et lt lv",
    "cp1258": "vi",
}
_CODE_PAGES = {code: pages.split() for pages, codes in _LANGUAGES.items() for code in codes.split()}
_ADVICE = "name its --language (such as hu or ja) or its --encoding (such as cp1250 or shift_jis)"


def encoding_of(data: bytes, language: str | None) -> str:
    """A free choice misreads short word lists, so only the language's code pages compete."""
    import chardet

    # ASCII fits every code page, so it is no evidence for one.
    pages = [] if data.isascii() else _CODE_PAGES.get(base_language(language), [])
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + pages,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    return found or "utf-8"


def legacy_notes(found: str) -> list[str]:
    """What to tell the user of an encoding that they did not name."""
    if found in _UNICODE:
        return []
    return [f"read as {found}; if letters look wrong, name the --encoding"]


def decode(chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """The text, without a byte-order mark and with plain line ends."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        cause = f"“{encoding}” is not an encoding of text; try utf-8, cp1252 or shift_jis"
        raise InputError(cause) from error
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    line = 1
    for number, chunk in enumerate(chain(filter(None, chunks), [b""])):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise InputError(f"the text is not {encoding.upper()}; {_ADVICE}", line=line) from error
        if "\0" in text:
            cause = "there is a NUL byte, so this is not plain text, or it needs another --encoding"
            raise InputError(cause, line=line + text.count("\n", 0, text.index("\0")))
        line += text.count("\n")
        yield text if number else text.removeprefix("\ufeff")
