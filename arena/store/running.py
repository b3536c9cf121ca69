"""Tells a running tournament from an abandoned one, by a lock that ends with its process."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from arena.errors import ArenaError, HostError
from arena.store.database import Store

_ATTEMPTS = 20


@contextmanager
def running(store: Store, tournament_id: int) -> Iterator[None]:
    """Marks a tournament as being played, which only one caller can do at a time."""
    with _lock_file(store, str(tournament_id)) as file:
        for _ in range(_ATTEMPTS):  # a reader may be testing the lock just now
            if _try_lock(file, fcntl.LOCK_EX):
                yield
                return
            time.sleep(0.02)
        raise ArenaError(f"Tournament {tournament_id} is being played; wait until that run ends.")


def is_running(store: Store, tournament_id: int) -> bool:
    try:
        with (store.folder / "locks" / str(tournament_id)).open() as file:
            return not _try_lock(file, fcntl.LOCK_SH)
    except (FileNotFoundError, PermissionError):
        return False


@contextmanager
def taking_turns(store: Store, job: str) -> Iterator[None]:
    """Waits for whoever is doing the same job, without holding up the database's other writers."""
    with _lock_file(store, job) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _lock_file(store: Store, name: str) -> IO[str]:
    path = store.folder / "locks" / name
    try:
        path.parent.mkdir(exist_ok=True)
        return path.open("a")
    except OSError as error:
        raise HostError(
            f"{path} cannot be written ({error.strerror}); check the space and permissions there."
        ) from error


def _try_lock(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
