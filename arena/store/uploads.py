"""The queue of uploads, and what became of each.

An upload's file lies in uploads/<folder>/, and is on the disk before its row is.
"""

import os
import secrets
import shutil
import sqlite3
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal

from arena.engine.driver import FaultKind
from arena.runtime.locks import locked
from arena.store.bots import Change
from arena.store.database import Store
from arena.store.running import is_held

UploadStatus = Literal["queued", "checking", "refused"] | Change

HOSTING, CHECKING = "hosting", "checking"
DISQUALIFIED = "It was not checked, as the bot is disqualified."
REMOVED = "It was not checked, as its sender is no longer on the roster."

_WAITING = "status IN ('queued', 'checking')"


@dataclass(frozen=True)
class Upload:
    """A file to enter, or a request to go back to an earlier version. Both wait in one queue."""

    id: int
    name: str
    """The bot's."""
    person: str
    arrived_at: datetime
    path: Path | None
    """Within the results folder."""
    back_to: int | None
    status: UploadStatus
    version: int | None
    remark: str | None
    fault: FaultKind | None
    detail: str | None


def ever_hosted(store: Store) -> bool:
    return (store.folder / "uploads").is_dir()


def is_hosted(store: Store) -> bool:
    """Tells whether a host is running on this folder."""
    return is_held(store, HOSTING)


def take_lock(store: Store, job: str, held: ExitStack) -> bool:
    """Takes a job's lock until the stack or this process ends, unless another has it."""
    (folder := store.folder / "locks" / job).mkdir(parents=True, exist_ok=True)
    try:
        held.enter_context(locked(folder, wait=False))
    except BlockingIOError:
        return False
    return True


def arriving(store: Store) -> AbstractContextManager[None]:
    """Takes the lock that an upload holds from its time of arrival until it has its row."""
    return locked(_root(store), shared=True)


def between_arrivals(store: Store) -> AbstractContextManager[None]:
    """Waits until every upload that has arrived has its row. Keep the block short."""
    return locked(_root(store))


def save_file(store: Store, filename: str, content: IO[bytes]) -> Path:
    """Writes a file so that it outlasts a power cut, and returns its path within the results."""
    path = _root(store) / secrets.token_hex(8) / filename
    path.parent.mkdir()
    try:
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        for each in (path, *path.parents[:3]):
            _sync(each)
    except BaseException:
        shutil.rmtree(path.parent, ignore_errors=True)
        raise
    return path.relative_to(store.folder)


def remove_file(store: Store, path: Path | None) -> None:
    if path:
        shutil.rmtree(store.folder / path.parent, ignore_errors=True)


def sweep_files(store: Store) -> None:
    """Removes the files that a crash left without a row."""
    with between_arrivals(store):
        query = "SELECT path FROM uploads WHERE path NOT NULL"
        known = {store.folder / Path(path).parent for (path,) in store.sql(query)}
        for folder in set(_root(store).iterdir()) - known:
            shutil.rmtree(folder, ignore_errors=True)


def add_upload(
    store: Store, name: str, person: str, arrived_at: datetime, what: Path | int
) -> Upload:
    """Queues a saved file, or a version to go back to. The row too outlasts a power cut."""
    store.sql("PRAGMA synchronous = FULL")
    with store.writing():
        upload_id = store.insert(
            "uploads",
            name=name,
            person=person,
            arrived_at=_stamp(arrived_at),
            **{"back_to": what} if isinstance(what, int) else {"path": str(what)},
        )
        return _select(store, "id = ?", upload_id)[0]


def save_status(store: Store, upload: Upload) -> bool:
    """Saves an upload's status and verdict. Gives False, and saves nothing, if it had a verdict."""
    with store.writing():
        changed = store.sql(
            f"""UPDATE uploads SET status = ?, version = ?, remark = ?, fault = ?, detail = ?
            WHERE id = ? AND {_WAITING}""",
            *(upload.status, upload.version, upload.remark, upload.fault, upload.detail),
            upload.id,
        )
        return bool(changed.rowcount)


def cancel_waiting(store: Store, name: str, remark: str, only: int | None = None) -> list[Upload]:
    """Takes a bot's waiting uploads, or `only` one, out of the queue, and lists them.

    A running check notices within a second, also in another process. The files are kept.
    """
    with store.writing():
        cancelled = [
            replace(upload, status="refused", remark=remark)
            for upload in waiting_uploads(store)
            if upload.name == name and only in (None, upload.id)
        ]
        for upload in cancelled:
            save_status(store, upload)
    return cancelled


def is_waiting(store: Store, upload: Upload) -> bool:
    return bool(_select(store, f"id = ? AND {_WAITING}", upload.id))


def find_upload(store: Store, upload_id: int) -> Upload | None:
    return next(iter(_select(store, "id = ?", upload_id)), None)


def uploads_of(store: Store, name: str, most: int = -1) -> list[Upload]:
    """Lists a bot's uploads, the newest first."""
    return _select(store, "name = ? ORDER BY id DESC LIMIT ?", name, most)


def waiting_uploads(store: Store) -> list[Upload]:
    """Lists those without a verdict, the oldest first."""
    return _select(store, f"{_WAITING} ORDER BY id")


def last_uploads(store: Store) -> dict[str, Upload]:
    """Gives each bot's newest."""
    newest = _select(store, "id IN (SELECT max(id) FROM uploads GROUP BY name)")
    return {upload.name: upload for upload in newest}


def arrivals(store: Store) -> list[tuple[datetime, bool]]:
    """Tells when each upload came or each hand-in was first collected, and if it was refused."""
    rows = store.sql(
        """SELECT arrived_at, status = 'refused' FROM uploads UNION ALL
        SELECT min(at), refused FROM hand_ins WHERE digest NOT NULL GROUP BY bot, digest"""
    )
    return [(datetime.fromisoformat(at), bool(refused)) for at, refused in rows]


def counts(store: Store) -> tuple[int, int, int]:
    """Counts all uploads, the waiting ones and the hand-ins, without reading them."""
    query = f"""SELECT (SELECT max(id) FROM uploads),
        (SELECT count(*) FROM uploads WHERE {_WAITING}), (SELECT max(id) FROM hand_ins)"""
    sent, waiting, handed_in = store.sql(query).fetchone()
    return sent or 0, waiting, handed_in or 0


def arrivals_since(store: Store, name: str, since: datetime) -> list[datetime]:
    """Tells when a bot's uploads came, the oldest first."""
    query = "SELECT arrived_at FROM uploads WHERE name = ? AND arrived_at > ? ORDER BY 1"
    return [datetime.fromisoformat(at) for (at,) in store.sql(query, name, _stamp(since))]


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def _select(store: Store, condition: str, *values: object) -> list[Upload]:
    return [_upload(row) for row in store.sql(f"SELECT * FROM uploads WHERE {condition}", *values)]


def _upload(row: sqlite3.Row) -> Upload:
    columns = {name: row[name] for name in Upload.__annotations__}
    columns["arrived_at"] = datetime.fromisoformat(row["arrived_at"])
    columns["path"] = row["path"] and Path(row["path"])
    return Upload(**columns)


def _root(store: Store) -> Path:
    (root := store.folder / "uploads").mkdir(exist_ok=True)
    return root


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
