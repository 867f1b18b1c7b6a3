"""Whether a saved database, and the model files that it names, are whole."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from wordjury.errors import InputError


class Damage(InputError):
    """What is wrong, in words that suit both `backup` and `restore`."""


@dataclass(frozen=True)
class ModelFile:
    model: str
    file: str  # within the folder of stored files
    size: int
    checksum: str  # Empty for a model that was stored before checksums were.


def check_database(path: Path) -> None:
    with _opened(path) as database:
        (finding,) = database.execute("PRAGMA integrity_check(1)").fetchone()
        if finding != "ok":
            raise Damage(f"the database fails its integrity check: {finding.splitlines()[-1]}")
        if orphan := database.execute("PRAGMA foreign_key_check").fetchone():
            raise Damage(f"the database lacks a row that {orphan['table']} refers to")


def model_files(path: Path) -> list[ModelFile]:
    """Read with plain SQL, since the tables may be those of an earlier release."""
    with _opened(path) as database:
        rows = [dict(row) for row in database.execute("SELECT * FROM vectors_storedmodel")]
    return [ModelFile(r["name"], r["file"], r["size"], r.get("checksum", "")) for r in rows]


def check_model_file(expected: ModelFile, folder: Path) -> None:
    path = folder / expected.file
    subject = f"the file of the model “{expected.model}” ({expected.file})"
    if not path.is_file():
        raise Damage(f"{subject} is missing")
    if (size := path.stat().st_size) != expected.size:
        raise Damage(f"{subject} has {size:,} bytes instead of {expected.size:,}")
    if not _is_unchanged(path, expected.checksum):
        raise Damage(f"{subject} has changed since it was stored")


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_unchanged(path: Path, checksum: str) -> bool:
    if checksum:
        return checksum_of(path) == checksum
    from wordjury.spaces.storage import check_model, load_model

    try:
        check_model(load_model(path))
    except InputError:
        return False
    return True


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA mmap_size = 2000000000")  # The checks jump about.
            database.row_factory = sqlite3.Row
            yield database
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise Damage(f"the database cannot be read: {error}") from error
