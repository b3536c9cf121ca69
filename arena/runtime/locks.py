"""Locks between processes. One ends with its holder, even after `kill -9`."""

from contextlib import AbstractContextManager
from pathlib import Path

from arena.runtime import system


def locked(path: Path, *, shared: bool = False, wait: bool = True) -> AbstractContextManager[None]:
    """Locks a file or folder that exists. Without `wait`, a held one raises BlockingIOError."""
    return system.lock(path, shared, wait)
