"""Dense vectors in word2vec's formats, for gensim and everything else that reads them."""

import gzip
import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from wordjury.errors import InputError
from wordjury.spaces.model import Model
from wordjury.spaces.storage import as_model, replacing
from wordjury.spaces.subwords import SubwordModel
from wordjury.spaces.threads import threads
from wordjury.spaces.vectors import VectorModel
from wordjury.spaces.vocabulary import first_rows

_ROWS_AT_A_TIME = 2000
_SPACE = re.compile(r"[ \t\n\r\f\v]")


def exportable(model: Model) -> bool:
    return isinstance(model, VectorModel) and not model.sparse


def export_word2vec(
    model: Any, path: str | os.PathLike[str], *, binary: bool | None = None
) -> list[str]:
    """Write the vectors, as binary if the name has `.bin`, and return notes on what is left out.

    A name that ends in `.gz` is compressed. Spaces in a word become underscores.
    """
    model, path = as_model(model), Path(path)
    words, rows = _exported(model)
    binary = ".bin" in path.suffixes[-2:] if binary is None else binary
    with (
        replacing(path) as raw,
        gzip.GzipFile("", "wb", 4, raw, 0) if path.suffix == ".gz" else nullcontext(raw) as file,
    ):
        file.writelines(_chunks(model, words, rows, binary=binary))
    notes = []
    if left_out := len(words) - len(rows):
        notes.append(f"words left out, as zero vectors or duplicates: {left_out:,}")
    if model.prior is not None or type(model).scores is not VectorModel.scores:
        notes.append("the file holds only the vectors, not the model's prior or other parts")
    if isinstance(model, SubwordModel):
        notes.append("the file holds the vocabulary's vectors, and no subwords for other words")
    return notes


def word2vec_chunks(model: Any, *, binary: bool) -> Iterator[bytes]:
    words, rows = _exported(model)
    return _chunks(model, words, rows, binary=binary)


def _chunks(model: Any, words: list[str], rows: np.ndarray, *, binary: bool) -> Iterator[bytes]:
    def chunk(start: int) -> bytes:
        part = rows[start : start + _ROWS_AT_A_TIME]
        vectors = model.matrix[part].astype("<f4")
        values = [vector.tobytes() for vector in vectors] if binary else _as_text(vectors)
        lines = zip(part.tolist(), values, strict=True)
        return b"".join(b"%s %s\n" % (words[row].encode(), line) for row, line in lines)

    yield f"{len(rows)} {model.dimensions}\n".encode()
    with threads() as team:
        yield from team.map(chunk, range(0, len(rows), _ROWS_AT_A_TIME))


def _exported(model: Model) -> tuple[list[str], np.ndarray]:
    """Every word as the format writes it, and the rows that are written."""
    if model.takes_any_word:
        cause = "it has no words of its own: `wordjury build encoder` saves a transformer's vectors"
        raise InputError(cause, file=model.name or None)
    if not exportable(model):
        cause = "only dense vectors have a word2vec form; build the model with --dimensions"
        raise InputError(cause, file=model.name or None)
    words = [_SPACE.sub("_", word) or "_" for word in model.words]
    rows = np.sort(np.fromiter(first_rows(words).values(), dtype=np.intp))
    return words, rows[model.retrievable()[rows]]


def _as_text(vectors: np.ndarray) -> list[bytes]:
    """The shortest digits that read back as the same floats."""
    import pyarrow as pa
    import pyarrow.compute as pc

    starts = np.arange(0, vectors.size + 1, vectors.shape[1], dtype=np.int32)
    numbers = pa.ListArray.from_arrays(starts, pa.array(vectors.ravel()).cast(pa.string()))
    return pc.binary_join(numbers, " ").cast(pa.binary()).to_pylist()
