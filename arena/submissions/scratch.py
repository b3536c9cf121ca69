"""Temporary folders that are cleared away even after `kill -9`."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from arena.runtime.locks import locked
from arena.runtime.system import remove_folder


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Makes a temporary folder. Each user locks the parent, so one that is alone may sweep it."""
    parent.mkdir(parents=True, exist_ok=True)
    with suppress(BlockingIOError), locked(parent, wait=False):
        for abandoned in parent.iterdir():
            remove_folder(abandoned)
    with locked(parent, shared=True):
        folder = Path(tempfile.mkdtemp(dir=parent))
        try:
            yield folder
        finally:
            remove_folder(folder)
