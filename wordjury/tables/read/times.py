"""Milliseconds as people write them. They run to thousands, so they are often grouped."""

import pyarrow as pa
import pyarrow.compute as pc

from wordjury.tables.read.grid import Column


def plain_times(times: Column, *, whole: bool) -> Column:
    """Without their unit or the marks between thousands. `whole` ones are never fractions."""
    texts = pc.replace_substring_regex(times.texts, r"(?i)(\d)\pZ*ms$", r"\1")
    texts = pc.replace_substring_regex(texts, r"(\d)[\pZ'’](\d{3})\b", r"\1\2")
    for mark in ",.":
        if _marks_thousands(mark, texts.filter(pc.match_substring(texts, mark)), whole=whole):
            return Column(pc.replace_substring(texts, mark, ""), times.codes)
    return Column(texts, times.codes)


def _marks_thousands(mark: str, marked: pa.Array, *, whole: bool) -> bool:
    """It does if, read as decimals, one time would be under 10 ms, or half of them under 100."""

    def count(pattern: str) -> int:
        return int(pc.match_substring_regex(marked, pattern).true_count)

    grouped = rf"^[1-9]\d{{0,2}}([{mark}]\d{{3}})+([^{mark}\d]\d+)?$"
    if not len(marked) or count(grouped) < len(marked):
        return False
    return whole or count(r"^\d\D|\D\d+\D") > 0 or 2 * count(r"^\d\d\D") >= len(marked)
