"""Temporary folders that are cleared away even after `kill -9`."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Makes a temporary folder. Each user locks the parent, so one that is alone may sweep it."""
    parent.mkdir(parents=True, exist_ok=True)
    with suppress(BlockingIOError), locked(parent, fcntl.LOCK_EX | fcntl.LOCK_NB):
        for abandoned in parent.iterdir():
            _remove(abandoned)
    with locked(parent, fcntl.LOCK_SH):
        folder = Path(tempfile.mkdtemp(dir=parent))
        try:
            yield folder
        finally:
            _remove(folder)


@contextmanager
def locked(folder: Path, how: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # A build may leave folders that are write-protected, or nested too deep for Python.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)
