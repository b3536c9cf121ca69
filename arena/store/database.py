"""Opens a results folder, and runs its transactions."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, HostError, keyword
from arena.runtime.confinement import Confinement
from arena.store.schema import MIGRATIONS, applied_migrations, migrate
from arena.submissions.file_store import FileStore

_LOCK_SECONDS = 120
_LARGEST_INTEGER = 2**63 - 1
_LOG_BYTES = 4 * 2**20
"""A larger write-ahead log is checkpointed, and then cut back to this."""


@dataclass(frozen=True)
class Store:
    """An open results folder. The modules beside this one hold the queries."""

    folder: Path
    connection: sqlite3.Connection

    @property
    def files(self) -> FileStore:
        return FileStore(self.folder / "bots")

    def confinement(self, sandboxed: bool, memory: int) -> Confinement:
        """Confines bots so that they cannot see this folder."""
        return Confinement(sandboxed, memory, hidden=(self.folder,))

    def sql(self, statement: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self.connection.execute(statement, values)
        except OverflowError:  # an id that a user typed, too large for SQLite, matches nothing
            fitting = [_fit(value) if isinstance(value, int) else value for value in values]
            return self.connection.execute(statement, fitting)

    def insert(self, table: str, **columns: Any) -> int:
        """Adds a row, and returns its id."""
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        return (
            self.sql(f"INSERT INTO {table} ({names}) VALUES ({marks})", *columns.values()).lastrowid
            or 0
        )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Runs a transaction. It locks at once, as SQLite fails a read that turns into a write."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Lets several queries see one moment, even while a tournament writes."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        try:
            if begin != "BEGIN":
                self._checkpoint_if_due()
            self.connection.execute(begin)
            yield
            self.connection.commit()
        except BaseException as error:
            self.connection.rollback()
            if explained := _explain(error, self.folder / "arena.db"):
                raise explained from error
            raise

    def _checkpoint_if_due(self) -> None:
        """Copies the log into the database, and holds the write lock meanwhile.

        SQLite's automatic checkpoints hold none. Up to version 3.51.2, another connection's commit
        during one can lose pages: see "The WAL-Reset Bug" in https://sqlite.org/wal.html.
        """
        (_, _, file), *_ = self.connection.execute("PRAGMA database_list")
        log = Path(f"{file}-wal")
        if file and log.exists() and log.stat().st_size > _LOG_BYTES:
            self.connection.execute("BEGIN IMMEDIATE")
            with closing(_connect(Path(file).as_uri())) as other:  # no transaction can checkpoint
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")
            self.connection.rollback()


@contextmanager
def open_store(folder: Path, *, write: bool = False) -> Iterator[Store]:
    """Opens a results folder. To a reader, one without a database is empty, and stays so."""
    folder = folder.absolute()
    path = folder / "arena.db"
    try:
        _check_folder(folder, path, write)
        with closing(_open(path, write)) as connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
            connection.execute(f"PRAGMA query_only = {not write}")
            yield Store(folder, connection)
    except sqlite3.DatabaseError as error:
        if explained := _explain(error, path):
            raise explained from error
        raise


def now() -> str:
    return stamp(datetime.now(UTC))


def stamp(moment: datetime) -> str:
    """Spells a time as it is stored and given out, so that it also sorts as text."""
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def _fit(number: int) -> int:
    return max(-_LARGEST_INTEGER, min(number, _LARGEST_INTEGER))


def _check_folder(folder: Path, path: Path, write: bool) -> None:
    cure = "choose another with " + keyword("results") + ", or change its permissions."
    try:
        if folder.exists() and not folder.is_dir():
            raise ArenaError(
                f"{folder} is a file", hint="give " + keyword("results") + " a folder."
            )
        path.exists()
        if write:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArenaError(
            f"The results folder {folder} cannot be used ({error.strerror})", hint=cure
        ) from error
    if write and not _writable(path):
        raise ArenaError(f"The results folder {folder} cannot be written", hint=cure)


def _writable(path: Path) -> bool:
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def _open(path: Path, write: bool) -> sqlite3.Connection:
    """Connects and migrates. A reader that cannot write, even for lack of space, still reads."""
    empty = not (path.exists() and path.stat().st_size)
    if empty and path.exists() and any(path.parent.glob("bots/folders/*")):
        raise ArenaError(
            f"{path} is damaged (it is empty, though bots are stored beside it)",
            hint="restore it from a backup, or remove it to start afresh.",
        )
    if empty and not write:
        return _migrated(_connect("file::memory:"), path)
    if _writable(path):
        try:
            return _migrated(_connect(path.as_uri()), path)
        except HostError:
            if write:
                raise
    # We cannot create the -wal and -shm files. Without a log nobody is writing, so none is needed.
    log = path.with_name(f"{path.name}-wal")
    shared = log.exists() and log.stat().st_size
    connection = _connect(f"{path.as_uri()}?{'mode=ro' if shared else 'immutable=1'}")
    if MIGRATIONS.keys() - applied_migrations(connection):
        with closing(connection) as original:
            original.backup(connection := _connect("file::memory:"))
    return _migrated(connection, path)


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(uri, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA wal_autocheckpoint = 0")  # `Store.writing` checkpoints
    return connection


def _migrated(connection: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    try:
        _migrate(Store(path.parent, connection), path)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(store: Store, path: Path) -> None:
    with store.reading():
        applied = applied_migrations(store.connection)
        if not applied and store.sql("SELECT 1 FROM sqlite_master WHERE type = 'table'").fetchone():
            raise ArenaError(
                f"{path} is some other program's database",
                hint="move it away or use another " + keyword("results") + ".",
            )
    known = MIGRATIONS.keys()
    if applied - known:  # sqlite-utils would pass over them in silence
        raise ArenaError(f"{path} was written by a newer arena", hint="upgrade arena to open it.")
    if known - applied:
        _use_write_ahead_log(store)
        with store.writing():
            migrate(store.connection)


def _use_write_ahead_log(store: Store) -> None:
    """Switches to WAL, so that readers never wait. SQLite does not retry this statement itself."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            store.sql("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 255 != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _explain(error: BaseException, path: Path) -> ArenaError | None:
    match getattr(error, "sqlite_errorcode", 0) & 255:
        case sqlite3.SQLITE_NOTADB:
            return ArenaError(
                f"{path} is not a database",
                hint="move it away or use another " + keyword("results") + ".",
            )
        case sqlite3.SQLITE_CORRUPT:
            return ArenaError(f"{path} is damaged ({error})", hint="restore it from a backup.")
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return HostError(
                f"{path} cannot be written ({error})", hint="free some space on its disk."
            )
        case sqlite3.SQLITE_BUSY:
            return HostError(f"Another program keeps {path} locked", hint="close that program.")
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            return HostError(
                f"{path} cannot be used ({error})",
                hint="check its permissions and its folder's, or use another "
                + keyword("results")
                + ".",
            )
    return None
