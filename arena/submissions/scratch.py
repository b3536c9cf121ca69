"""Temporary folders that are cleared away even after `kill -9`."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.runtime.locks import locked


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Makes a temporary folder. Each user locks the parent, so one that is alone may sweep it."""
    parent.mkdir(parents=True, exist_ok=True)
    with suppress(BlockingIOError), locked(parent, wait=False):
        for abandoned in parent.iterdir():
            _remove(abandoned)
    with locked(parent, shared=True):
        folder = Path(tempfile.mkdtemp(dir=parent))
        try:
            yield folder
        finally:
            _remove(folder)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # A build may leave folders that are write-protected, or nested too deep for Python.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)
