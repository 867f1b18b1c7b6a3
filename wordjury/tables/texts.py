"""Arrow's arrays of text."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc


def rewritten(texts: pa.Array, chosen: pa.Array, rewrite: Callable[[str], str]) -> pa.Array:
    """For what Arrow cannot do. Only the `chosen` texts go through Python."""
    if not chosen.true_count:
        return texts
    new = pa.array(map(rewrite, texts.filter(chosen).to_pylist()), texts.type)
    return pc.replace_with_mask(texts, chosen, new)


def joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """Row by row. A plain string is the same in each."""
    kind = pa.large_string()
    texts = [pa.scalar(one, kind) if isinstance(one, str) else one.cast(kind) for one in parts]
    return pc.binary_join_element_wise(*texts, pa.scalar(between, kind))


def end_to_end(lines: pa.Array) -> bytes:
    """The bytes of what `joined` gave, which lie side by side already."""
    return lines.buffers()[2][: pc.sum(pc.binary_length(lines), min_count=0).as_py()].to_pybytes()
