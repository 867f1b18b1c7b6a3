"""Tables as the bytes that a frozen version keeps."""

import io
import zlib
from collections.abc import Iterable

import pandas as pd


def pack(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=True, compression="zstd", write_statistics=False)


def unpack(data: bytes | memoryview) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(data), use_threads=False)


def joined(parts: Iterable[bytes | memoryview]) -> pd.DataFrame:
    """The table in these parts, in its own order."""
    return pd.concat(map(unpack, parts)).sort_index(ignore_index=True)


def bucket_of(pseudonym: str, buckets: int) -> int:
    """Which of a table's parts has this person's rows."""
    return zlib.crc32(str(pseudonym).encode()) % buckets
