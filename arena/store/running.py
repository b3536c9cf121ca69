"""Tells a running tournament from an abandoned one, by a lock that ends with its process."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.runtime.locks import locked
from arena.store.database import Store

_ATTEMPTS = 20


@contextmanager
def running(store: Store, tournament_id: int) -> Iterator[None]:
    """Marks a tournament as being played, which only one caller can do at a time."""
    path = _lock_file(store, str(tournament_id))
    with ExitStack() as held:
        for _ in range(_ATTEMPTS):  # a reader may be testing the lock just now
            with suppress(BlockingIOError):
                held.enter_context(locked(path, wait=False))
                break
            time.sleep(0.02)
        else:
            raise ArenaError(
                f"Tournament {tournament_id} is being played", hint="wait until that run ends."
            )
        yield


def is_running(store: Store, tournament_id: int) -> bool:
    return is_held(store, str(tournament_id))


def is_held(store: Store, lock: str) -> bool:
    try:
        with locked(store.folder / "locks" / lock, shared=True, wait=False):
            return False
    except BlockingIOError:
        return True
    except (FileNotFoundError, PermissionError):
        return False


def taking_turns(store: Store, job: str) -> AbstractContextManager[None]:
    """Waits for whoever is doing the same job, without holding up the database's other writers."""
    return locked(_lock_file(store, job))


def _lock_file(store: Store, name: str) -> Path:
    path = store.folder / "locks" / name
    try:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    except OSError as error:
        raise HostError(
            f"{path} cannot be written ({error.strerror})",
            hint="check the space and permissions there.",
        ) from error
    return path
