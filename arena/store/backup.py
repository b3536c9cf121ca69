"""Copies a results folder while it is in use.

Files are only ever added to the copy, and its database is replaced last and in one step, so a
backup that is interrupted leaves the one before it whole.
"""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.runtime.system import flush_disks
from arena.store import uploads
from arena.store.database import Store
from arena.submissions.file_store import FileStore

log = logging.getLogger(__name__)

_DATABASE = "arena.db"
_NEXT_DATABASE, _NEXT_FILE = "backup-database.tmp", "backup-file.tmp"
_LOCK = "backup"
_WORK = """SELECT label, source FROM versions UNION ALL SELECT name, arrived_at FROM uploads
    UNION ALL SELECT seed, started_at FROM tournaments"""


@dataclass(frozen=True)
class BackupRow:
    """Where the copy is, and how much was added to it. The database is copied whole."""

    folder: str
    new_files: int
    new_bytes: int
    database_bytes: int


def back_up(store: Store, target: Path) -> BackupRow:
    """Makes `target` a results folder that has all that was stored before this call."""
    target = target.absolute()
    _check_target(store, target)
    try:
        target.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as held:
            copy = Store(target, store.connection)  # only for its locks and files
            if not all(uploads.take_lock(copy, job, held) for job in (_LOCK, uploads.HOSTING)):
                raise ArenaError(
                    f"{target} is being hosted or backed up to", hint="wait until that ends."
                )
            _require_older(store, target / _DATABASE)
            return _copy(store, copy)
    except (OSError, sqlite3.OperationalError) as error:
        raise HostError(
            f"The backup to {target} failed ({getattr(error, 'strerror', error)})",
            hint="check the space and permissions there. Any earlier backup is still whole.",
        ) from error


@contextmanager
def throwaway_copy(store: Store) -> Iterator[Store]:
    """Gives the same store, but with a temporary database whose changes nobody else sees."""
    with closing(sqlite3.connect("", isolation_level=None)) as connection:
        store.connection.backup(connection)
        connection.row_factory = sqlite3.Row
        yield Store(store.folder, connection)


def _check_target(store: Store, target: Path) -> None:
    own, other = store.folder.resolve(), target.resolve()
    if not (own / _DATABASE).exists():
        raise ArenaError(f"There are no results in {store.folder}", hint="check the folder.")
    if other.is_relative_to(own) or own.is_relative_to(other):
        raise ArenaError(
            f"{target} and the results folder overlap", hint="choose a folder elsewhere."
        )
    ours = (target / "locks" / _LOCK).exists() or (target / _DATABASE).exists()
    if target.is_file() or (target.is_dir() and not ours and any(target.iterdir())):
        raise ArenaError(f"{target} holds something else", hint="choose a new or empty folder.")


def _require_older(store: Store, path: Path) -> None:
    """Raises unless replacing that database loses no bot, upload or finished tournament."""
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path)) as earlier:
            theirs = set(earlier.execute(f"{_WORK} WHERE finished_at NOT NULL"))
    except sqlite3.DatabaseError as error:
        raise ArenaError(
            f"{path} is no backup that can be renewed ({error})", hint="choose another folder."
        ) from error
    if theirs - set(map(tuple, store.sql(_WORK))):
        raise ArenaError(
            f"{path.parent} has bots, uploads or tournaments that {store.folder} lacks",
            hint="choose another folder, so that they are not lost.",
        )
    # The last connection to close removes the log, which would spoil the next database.
    if path.with_name(f"{path.name}-wal").exists():
        raise ArenaError(f"Another program has {path} open", hint="close that program.")


def _copy(store: Store, copy: Store) -> BackupRow:
    target, fresh = copy.folder, copy.folder / _NEXT_DATABASE
    # Before the database too, as a refused upload's file goes as soon as it has its verdict.
    sizes = _copy_files(store.folder / "uploads", target / "uploads", target)
    for leftover in target.glob(f"{_NEXT_DATABASE}*"):
        leftover.unlink()
    with closing(sqlite3.connect(fresh, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        store.connection.backup(database)
        folders = [path.name for path in store.files.root.glob("folders/*")]
        for path in store.folder.iterdir():
            if path.name != "locks" and not path.name.startswith((_DATABASE, "backup-")):
                sizes += _copy_files(path, target / path.name, target)
        _lay_out(copy.files, folders)
        _drop_latecomers(store, database, target)
        database.execute("PRAGMA journal_mode = WAL")
    flush_disks()
    fresh.replace(target / _DATABASE)
    flush_disks()
    return BackupRow(str(target), len(sizes), sum(sizes), (target / _DATABASE).stat().st_size)


def _copy_files(source: Path, destination: Path, top: Path) -> list[int]:
    """Copies each file that is new or has changed, and gives their sizes."""
    if destination in (top / "bots" / "folders", top / "bots" / "tmp"):
        return []
    with suppress(FileNotFoundError):  # it was removed just now
        if source.is_dir() and not source.is_symlink():
            destination.mkdir(exist_ok=True)
            children = [path.name for path in source.iterdir()]
            return [n for c in children for n in _copy_files(source / c, destination / c, top)]
        if source.is_file() and not _is_copied(source, destination):
            (top / _NEXT_FILE).unlink(missing_ok=True)
            shutil.copy2(source, top / _NEXT_FILE)
            return [(top / _NEXT_FILE).replace(destination).stat().st_size]
    return []


def _is_copied(source: Path, destination: Path) -> bool:
    if not destination.exists():
        return False
    ours, theirs = source.stat(), destination.stat()
    return ours.st_size == theirs.st_size and ours.st_mtime < theirs.st_mtime + 2  # FAT's step


def _lay_out(files: FileStore, digests: list[str]) -> None:
    """Makes the bots' folders from the copied blobs, so that they share their files here too."""
    for digest in digests:
        try:
            if not files.has(digest):
                files.assemble(files.listing(digest))
        except HostError:
            raise
        except ArenaError as error:
            log.warning("A folder is damaged in the results too, and is left out: %s", error)


def _drop_latecomers(store: Store, database: sqlite3.Connection, target: Path) -> None:
    """Forgets an upload that both came and was turned down during the backup: its file is gone."""
    query = "SELECT id, path FROM uploads WHERE status IN ('queued', 'checking') AND path NOT NULL"
    waiting = {upload.id for upload in uploads.waiting_uploads(store)}
    for upload_id, path in database.execute(query).fetchall():
        if upload_id not in waiting and not (target / path).exists():
            database.execute("DELETE FROM uploads WHERE id = ?", [upload_id])
