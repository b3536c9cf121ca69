"""SHA-256, by which the file store knows a file."""

import hashlib
import stat
import time
from collections.abc import Iterable
from pathlib import Path

from arena.errors import HostError

_MOST_REMEMBERED = 100_000
_remembered: dict[tuple[int, ...], str] = {}
"""Fifty versions share one file of weights, which is read once for as long as it is unchanged."""


def hash_of(chunks: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.hexdigest()


def hash_of_file(path: Path) -> str | None:
    """Hashes a file, or gives None if no ordinary one can be read there."""
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            return None
        identity = (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns)
        if identity in _remembered:
            return _remembered[identity]
        # File times are coarse, so a file that has just changed could change again unnoticed.
        settled = time.time() - status.st_ctime > 2
        with path.open("rb") as file:
            blob = hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except OSError as error:
        raise HostError(f"{path} cannot be read ({error.strerror}); check this machine.") from error
    if settled and len(_remembered) < _MOST_REMEMBERED:
        _remembered[identity] = blob
    return blob
