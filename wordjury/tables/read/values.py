"""Cells become words, numbers, flags and votes. A cell that is none is reported by line."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wordjury.errors import InputError
from wordjury.fields import Field
from wordjury.tables.read import times
from wordjury.tables.read.grid import Column, line_list, quoted
from wordjury.tables.texts import rewritten
from wordjury.words import fold, tidy

_NUMBER = r"^[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?$"
_WITH_COMMAS = r"^[-+]?\d+(,\d+)+(\.\d+)?$"
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "\\n", "-", "–", "—", ".", "*"}
_MONTH = r"(jan|feb|m[aáä]r|[aá]pr|ma[yij]|máj|j[uú][nl]|aug|sz?ep|o[ck]t|nov|de[cz])[^\W\d]*\.?"
_DATE = re.compile(
    rf"\d+ ?[-./年] ?\d+ ?[-./月] ?\d+.*|\d+[-/:]\d+.*|\d+\.\d+\.|\d+月\d+日"
    rf"|\d+[-./ ]+{_MONTH}[-./ \d]*|{_MONTH}[-./ ]+\d+\.?",
    re.IGNORECASE,
)
_SLIP = re.compile(r"#[A-Z/0]+[!?]?|[-+]?(inf|Inf)|[-+]?\d[\d.,' ]*\D?\d*|(\D+ |[~<>≈])\d+[.,]\d+")
_YES = "yes y true t 1 1.0 1,0 accept accepted ja igen oui sí wahr vrai igaz はい"
_NO = "no n false f 0 0.0 0,0 reject rejected nein nem non falsch faux hamis いいえ"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_VOTES = {word: "yes" if flag else "no" for word, flag in _FLAGS.items()}
_VOTES |= dict.fromkeys(["unsure", "not sure", "?", "maybe", "undecided", "don't know"], "unsure")


def is_number(text: str) -> bool:
    return bool(re.fullmatch(_NUMBER, _plain(text)))


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def was_number(text: str) -> bool:
    """A number, or what a spreadsheet or a slip of the finger makes of one."""
    if len(text) > 40:
        return False
    return is_number(text) or bool(_DATE.fullmatch(text) or _SLIP.fullmatch(text))


def holds_numbers(column: Column) -> bool:
    """Damaged cells count, so that they never hand the column's role to another."""
    cells = [cell for cell in column.sample if not is_missing(cell)]
    return bool(cells) and 2 * sum(map(was_number, cells)) >= len(cells)


def holds_votes(column: Column) -> bool:
    cells = [cell for cell in column.sample if not is_missing(cell)]
    return 2 * sum(fold(cell) in _VOTES for cell in cells) > len(cells)


def convert(field: Field, column: Column, lines: NDArray) -> tuple[Any, NDArray[np.bool_]]:
    """The column's values, and which of them are empty."""
    if is_time := field.name.endswith("_ms"):
        column = _milliseconds(column, lines, field.name)
    try:
        if field.kind == "number":
            found = numbers(column, lines, field.name)
            if field.answer:
                _check_serial_dates(found, lines, field.name)
            return found, np.isnan(found)
        if field.kind == "flag":
            flags = pd.array(_looked_up(column, lines, field.name, _FLAGS), dtype="boolean")
            flags = flags.take(column.codes)
            return flags if flags.isna().any() else flags.to_numpy(dtype=bool), flags.isna()
    except InputError:
        # Left as text, numbers with commas would later pass for missing.
        commas = pc.match_substring_regex(column.texts, _WITH_COMMAS).true_count
        if not field.lenient or (commas and (is_time or holds_numbers(column))):
            raise
    if field.kind == "vote":
        votes = _looked_up(column, lines, field.name, _VOTES)
        column = column.with_texts(vote or "" for vote in votes)
    elif field.kind == "word":
        column = _words(column, lines, field.name)
    return text(column), column.blank


def text(column: Column) -> Any:
    return pd.array(column.texts.take(column.codes), dtype="str")


def numbers(column: Column, lines: NDArray, name: str) -> NDArray[np.float64]:
    """NaN where a cell is empty or says that it is missing."""
    try:
        found = column.texts.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        found = _written_otherwise(column, lines, name)
    refuse(column, lines, np.isinf(found), f"the {name} {{}} is not a number")
    return column.where(found)


def without(column: Column, codes: Sequence[str]) -> Column:
    """The column with these codes made empty. The code 0 is also 0.0."""
    unwanted = set(map(_code, codes))
    texts = column.texts.to_pylist()
    return column.with_texts("" if _code(one) in unwanted else one for one in texts)


def _code(text: str) -> str | float:
    return float(_plain(text).replace(",", ".")) if is_number(text) else tidy(text)


def _milliseconds(column: Column, lines: NDArray, name: str) -> Column:
    """A word costs only its own cell, but a time in another form must not pass for missing."""
    odd = pc.invert(pc.match_substring_regex(column.texts, _NUMBER))
    texts = times.without_units(rewritten(column.texts, odd, _plain))
    texts, doubtful = times.ungrouped(texts, name)
    cause = f"the mark in the {name} {{}} may be for decimals or thousands; "
    refuse(column, lines, doubtful, cause + "write whole milliseconds, in digits alone")
    counts = np.asarray(pc.match_substring_regex(texts, r"^\PL*\d"))
    unread = counts & ~np.asarray(pc.match_substring_regex(texts, _NUMBER))
    refuse(column, lines, unread, f"the {name} {{}} is not a number of milliseconds")
    return Column(texts, column.codes)


def _check_serial_dates(found: NDArray[np.float64], lines: NDArray, name: str) -> None:
    """A score that became a date, and then a number again, counts the days since 1900."""
    dates = ((abs(found - 45_000) < 25_000) | (abs(found - 2000) < 100)) & (found % 1 == 0)
    others = found[~dates & ~np.isnan(found)]
    if dates.any() and len(others) and (abs(others) <= 100).all():
        cause = f"the {name} {found[dates][0]:.0f} is far from the others, and looks like a date"
        raise InputError(cause, line=int(lines[dates][0]))


def _written_otherwise(column: Column, lines: NDArray, name: str) -> NDArray[np.float64]:
    odd = pc.invert(pc.match_substring_regex(column.texts, _NUMBER))
    texts = rewritten(column.texts, odd, lambda one: "nan" if is_missing(one) else _plain(one))
    wrong = ~np.asarray(pc.match_substring_regex(texts, f"{_NUMBER}|^nan$"))
    if wrong.any():
        cause = f"the {name} {{}} is not a number"
        if _DATE.match(column.text(int(column.where(wrong).argmax()))):
            cause += "; a spreadsheet has probably turned it into a date"
        refuse(column, lines, wrong, cause)
    _check_thousands(Column(texts, column.codes), lines, name)
    return pc.replace_substring(texts, ",", ".").cast(pa.float64()).to_numpy()


def _check_thousands(column: Column, lines: NDArray, name: str) -> None:
    """1,234 has a decimal comma, unless the rest of the column suggests otherwise."""
    commas = pc.match_substring(column.texts, ",")
    if commas.true_count:
        grouped = pc.match_substring_regex(column.texts, r"^[-+]?[1-9]\d{0,2},\d{3}$")
        rivals = pc.match_substring_regex(column.texts, r"\.|^[-+]?(1[1-9]|[2-9]\d|\d{3})$")
        if grouped.true_count == commas.true_count and rivals.true_count:
            cause = f"the comma in the {name} {{}} may mark decimals or thousands; "
            refuse(column, lines, np.asarray(grouped), cause + "write it as the others are")


def _plain(text: str) -> str:
    if text.isascii():
        return text.removeprefix("'")
    wide = re.sub("[！-～]", lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return re.sub("^[−–]", "-", wide)


def _looked_up(column: Column, lines: NDArray, name: str, meanings: dict[str, Any]) -> list[Any]:
    texts = column.texts.to_pylist()
    found = [meanings.get(fold(one)) for one in texts]
    wrong = [new is None and not is_missing(old) for old, new in zip(texts, found, strict=True)]
    allowed = "true or false" if meanings is _FLAGS else "yes, no or unsure"
    refuse(column, lines, np.array(wrong), f"“{name}” must be {allowed}, not {{}}")
    return found


def _words(column: Column, lines: NDArray, name: str) -> Column:
    spaced = pc.match_substring_regex(column.texts, r"  |[\t-\r\x1c-\x1f\x85]|[^\PZ ]")
    if not spaced.true_count:
        return column
    swallowed = np.asarray(pc.match_substring_regex(column.texts, r"[,;\t].*\n"))
    cause = f"the {name} {{}} runs over several lines; look for a stray quotation mark"
    refuse(column, lines, swallowed, cause)
    return Column(rewritten(column.texts, spaced, tidy), column.codes)


def refuse(column: Column, lines: NDArray, wrong_texts: NDArray, cause: str) -> None:
    """Report the first row that has a wrong text, which goes where `cause` has {}."""
    if wrong_texts.any():
        rows = np.flatnonzero(column.where(wrong_texts))
        others = f" (see also {line_list(lines[rows[1:]])})" if len(rows) > 1 else ""
        cause = cause.replace("{}", quoted(column.text(rows[0])))
        raise InputError(cause + others, line=int(lines[rows[0]]))
