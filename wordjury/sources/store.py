"""What took time or money to get for a text, kept in the cache folder for the next run."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from wordjury.errors import InputError
from wordjury.sources.catalogue import cache_folder

_TABLE = "CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB NOT NULL)"
_WAIT_SECONDS = 60


class Store:
    """`identity` is all that a value depends on besides its text. Both are kept only as hashes.

    `trouble` is the message for a file that cannot be used, with a place for the `{error}`.
    """

    def __init__(self, folder: str, identity: object, trouble: str) -> None:
        name = _key(json.dumps(identity, sort_keys=True)).hex()
        self.path, self._trouble = cache_folder() / folder / f"{name}.sqlite3", trouble

    def lacking(self, texts: Iterable[str]) -> list[str]:
        """The distinct texts that have no value yet."""
        query, distinct = "SELECT 1 FROM kept WHERE key = ?", dict.fromkeys(texts)
        with self._opened() as database:
            return [one for one in distinct if not database.execute(query, [_key(one)]).fetchone()]

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The values of those texts that it has."""
        query, found = "SELECT value FROM kept WHERE key = ?", {}
        with self._opened() as database:
            for text in texts:
                if row := database.execute(query, [_key(text)]).fetchone():
                    found[text] = row[0]
        return found

    def write(self, values: Mapping[str, bytes]) -> None:
        rows = ((_key(text), value) for text, value in values.items())
        with self._opened() as database:
            database.executemany("INSERT OR IGNORE INTO kept VALUES (?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """In one transaction."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.execute(_TABLE)
                database.execute("BEGIN")
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(self._trouble.format(error=error), file=self.path) from error


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:16]
