"""What talklint remembers between runs, in the user's cache. Losing any of it changes no result."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from typing import Any

# Past this size, the older half is forgotten.
_MOST_BYTES = 64 << 20
_WAIT_SECONDS = 1


def cache_folder() -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "talklint")


def key_of(*parts: object) -> str:
    """A key for everything that a value depends on."""
    return sha256(repr(parts).encode(errors="surrogatepass")).hexdigest()


def recall(keys: Iterable[str]) -> dict[str, Any]:
    """The values that are remembered under any of `keys`."""
    with suppress(OSError, sqlite3.Error), _database() as database:
        query = "SELECT key, value, checksum FROM memo WHERE key IN (SELECT value FROM json_each(?))"
        rows = database.execute(query, [json.dumps(list(keys))])
        return {key: json.loads(value) for key, value, checksum in rows if checksum == key_of(key, value)}
    return {}


def remember(values: Mapping[str, Any]) -> None:
    """Keep `values`, which are JSON data, by their keys."""
    texts = {key: json.dumps(value) for key, value in values.items()}
    with suppress(OSError, sqlite3.Error), _database() as database, database:
        if (
            database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
            > _MOST_BYTES
        ):
            database.execute("DELETE FROM memo WHERE rowid <= (SELECT avg(rowid) FROM memo)")
        database.executemany("REPLACE INTO memo VALUES (?, ?, ?)", [(*it, key_of(*it)) for it in texts.items()])


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
    path = os.path.join(cache_folder(), "memo.sqlite")
    # Findings quote the user's files, so only the user may read them.
    os.close(os.open(path, os.O_CREAT, 0o600))
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS)) as database:
            database.executescript(
                "PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;"
                "CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value TEXT, checksum TEXT)"
            )
            yield database
    except sqlite3.DatabaseError as error:
        # A busy or read-only database raises a subclass. Only a damaged one is started afresh.
        if type(error) is sqlite3.DatabaseError:
            os.remove(path)
        raise
