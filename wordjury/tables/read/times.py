"""Milliseconds as people write them. They run to thousands, so they are often grouped."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def without_units(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, r"(?i)(\d)\pZ*(ms|msecs?|milliseconds?)$", r"\1")


def ungrouped(texts: pa.Array, name: str) -> tuple[pa.Array, NDArray[np.bool_]]:
    """The times without marks between thousands, and which of them could be read either way."""
    texts = pc.replace_substring_regex(texts, r"\b[\pZ'’](\d{3})\b", r"\1")
    doubtful = np.zeros(len(texts), bool)
    for mark in ",.":
        if not pc.match_substring(texts, mark).true_count:
            continue
        grouped = _are(texts, rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^{mark}\d]\d+)?")
        either = _are(texts, rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}")
        thousands = _marks_thousands(texts, mark, name, grouped, either)
        if thousands is None:
            doubtful |= either
        chosen = grouped if thousands else grouped & ~either
        texts = pc.if_else(pa.array(chosen), pc.replace_substring(texts, mark, ""), texts)
    return texts, doubtful


def _marks_thousands(
    texts: pa.Array, mark: str, name: str, grouped: NDArray, either: NDArray
) -> bool | None:
    """What the whole column says of times such as 1,207. None if it leaves a doubt."""
    fractions = _are(texts, rf"[\d.,]*[{mark}]\d+") & ~grouped
    short = _are(texts, rf"\d\d?[{mark}]\d+")  # As decimals, under 100 ms, which few times are.
    mostly_short = 2 * short.sum() > either.sum() + fractions.sum()
    if name == "limit_ms" or (grouped & ~either).any():
        return None if fractions.any() else True
    if fractions.any():
        return None if mostly_short else False
    if mostly_short:
        # Programs write fractions with a point, and 16.667 ms is one frame of a screen.
        frame = mark == "." and short.sum() == 1 and _are(texts, r"\d\d\.\d{3}").any()
        outnumbered = _are(texts, r"\d{4,}").sum() > either.sum()
        return None if frame or outnumbered else True
    # Whoever writes three decimals writes them in every time.
    unmarked = _are(texts, rf"\d+([^{mark}\d]\d+)?")
    return None if short.any() or unmarked.any() else False


def _are(texts: pa.Array, number: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, rf"^[-+]?{number}$"))
