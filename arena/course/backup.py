"""Backs up the results folder."""

from pathlib import Path

from arena.context import Context
from arena.settings.declared import PathLike
from arena.store.backup import BackupRow, back_up

__all__ = ["BackupRow", "backup"]


def backup(context: Context, folder: PathLike) -> BackupRow:
    with context.store() as store:
        return back_up(store, Path(folder).expanduser())
