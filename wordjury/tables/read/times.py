"""Milliseconds as people write them. They run to thousands, so they are often grouped."""

import pyarrow as pa
import pyarrow.compute as pc


def without_units(texts: pa.Array) -> pa.Array:
    """Spaces and apostrophes go too, since they can only stand between thousands."""
    texts = pc.replace_substring_regex(texts, r"(?i)(\d)\pZ*(ms|msecs?|milliseconds?)$", r"\1")
    return pc.replace_substring_regex(texts, r"\b[\pZ'’](\d{3})\b", r"\1")


def ungrouped(texts: pa.Array, name: str) -> pa.Array:
    """Without commas or points, where they stand between thousands."""
    if _commas_mark_thousands(texts, name):
        return pc.replace_substring_regex(texts, r",(\d)", r"\1")
    if _points_mark_thousands(texts, name):
        return pc.replace_substring_regex(texts, r"\.(\d)", r"\1")
    return texts


def mixes_marks(texts: pa.Array, name: str) -> bool:
    """Whether some times look like 1,207 and others like 1.207, as in files pasted together."""
    others = texts.filter(pc.invert(pc.match_substring(texts, ",")))
    return _commas_mark_thousands(texts, name) and _points_mark_thousands(others, name)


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
