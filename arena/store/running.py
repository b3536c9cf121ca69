"""Tells a running tournament from an abandoned one, by a lock that ends with its process."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

from arena.errors import ArenaError, HostError
from arena.store.database import Store
from arena.store.tournaments import Tournament

Status = Literal["void", "finished", "running", "unfinished"]

_ATTEMPTS = 20


@contextmanager
def running(store: Store, tournament_id: int) -> Iterator[None]:
    """Only one process plays a tournament at a time."""
    path = _lock_path(store, tournament_id)
    try:
        path.parent.mkdir(exist_ok=True)
        file = path.open("a")
    except OSError as error:
        raise HostError(
            f"{path} cannot be written ({error.strerror}); check the space and permissions there."
        ) from error
    with file:
        for _ in range(_ATTEMPTS):  # a reader may be testing the lock just now
            if _try_lock(file, fcntl.LOCK_EX):
                yield
                return
            time.sleep(0.02)
        raise ArenaError(f"Tournament {tournament_id} is being played; wait until that run ends.")


def status_of(store: Store, tournament: Tournament) -> Status:
    if tournament.void:
        return "void"
    if tournament.finished_at:
        return "finished"
    try:
        with _lock_path(store, tournament.id).open() as file:
            return "unfinished" if _try_lock(file, fcntl.LOCK_SH) else "running"
    except (FileNotFoundError, PermissionError):
        return "unfinished"


def _lock_path(store: Store, tournament_id: int) -> Path:
    return store.folder / "locks" / str(tournament_id)


def _try_lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
