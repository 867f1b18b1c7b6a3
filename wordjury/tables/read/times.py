"""Milliseconds as people write them. They run to thousands, so they are often grouped."""

import pyarrow as pa
import pyarrow.compute as pc

from wordjury.tables.read.grid import Column


def plain_times(times: Column, name: str) -> Column:
    """Without their unit or the marks between thousands."""
    texts = pc.replace_substring_regex(times.texts, r"(?i)(\d)\pZ*ms$", r"\1")
    texts = pc.replace_substring_regex(texts, r"\b[\pZ'’](\d{3})\b", r"\1")
    if _commas_mark_thousands(texts, name):
        texts = pc.replace_substring_regex(texts, r",(\d)", r"\1")
    elif _points_mark_thousands(texts, name):
        texts = pc.replace_substring_regex(texts, r"\.(\d)", r"\1")
    return Column(texts, times.codes)


def _commas_mark_thousands(texts: pa.Array, name: str) -> bool:
    """One 1,207 is enough to tell."""
    return _may_group(texts, ",") and (_cannot_be_decimals(texts, name) or _has(texts, r"^\d,"))


def _points_mark_thousands(texts: pa.Array, name: str) -> bool:
    """Programs write true fractions with a point, and a time away can be very short."""
    if name == "away_ms" or _has(texts, r"^\d{4}"):
        return False
    return _may_group(texts, ".") and _cannot_be_decimals(texts, name)


def _may_group(texts: pa.Array, mark: str) -> bool:
    """Whether the mark occurs, and always before groups of three digits."""
    grouped = rf"^[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^{mark}\d]\d+)?$"
    return 0 < _count(texts, rf"\d[{mark}]\d") == _count(texts, grouped)


def _cannot_be_decimals(texts: pa.Array, name: str) -> bool:
    """A limit is whole, no fraction has two marks, and few answers take under 100 ms."""
    mostly_short = 2 * _count(texts, r"^\d\d?[.,]\d{3}$") >= _count(texts, r"\d[.,]\d")
    return name == "limit_ms" or _has(texts, r"\d[.,]\d+[.,]\d") or mostly_short


def _count(texts: pa.Array, pattern: str) -> int:
    return int(pc.match_substring_regex(texts, pattern).true_count)


def _has(texts: pa.Array, pattern: str) -> bool:
    return _count(texts, pattern) > 0
