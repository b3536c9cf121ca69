"""Checks the queued uploads: each bot's in their order, and different bots' side by side."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import trio

from arena.context import Context, silent
from arena.entries.bots import go_back
from arena.entries.entering import Entry, enter
from arena.errors import ArenaError, HostError
from arena.execution.workers import in_thread
from arena.rows import SubmitRow
from arena.runtime import machine
from arena.runtime.confinement import BuildGuards
from arena.runtime.sandbox import sandbox_problem
from arena.store import uploads
from arena.store.bots import Change, latest_versions
from arena.store.database import Store
from arena.store.people import note_hand_in
from arena.store.uploads import Upload
from arena.submissions.build import BUILD_SECONDS

log = logging.getLogger(__name__)

_TURN_SECONDS = 3.0
"""After this a slow check goes on, but no longer keeps another from beginning."""
_MOST_SECONDS = 2 * BUILD_SECONDS
_SPARE_BYTES = 2**29
_PAUSES = (2, 15, 120, 600)
"""Seconds between the attempts at an upload while this machine is in trouble."""


def require_sandbox() -> None:
    if problem := sandbox_problem():
        raise ArenaError(f"Strangers' uploads run only in the sandbox, but {problem}.")


class UploadQueue:
    """Works off the queue in the store. Whoever runs it holds the lock `uploads.CHECKING`."""

    def __init__(self, context: Context) -> None:
        self._context = replace(
            context.with_settings(sandbox="on", allow_remote=False), progress=silent
        )
        self._guards = context.config.guards() or BuildGuards()
        self._busy: set[str] = set()
        self._checks = 0
        self._changed = trio.Event()
        self._turns = trio.Semaphore(machine.core_count())

    def notify(self) -> None:
        """Tells it that there may be something new to check."""
        self._changed.set()

    async def run(self, until_empty: bool = False) -> None:
        with self._context.store() as store:
            async with trio.open_nursery() as nursery:
                while (waiting := uploads.waiting_uploads(store)) or not until_empty:
                    for upload in waiting:
                        if upload.name not in self._busy:
                            self._busy.add(upload.name)
                            nursery.start_soon(self._decide, upload, nursery)
                    await self._changed.wait()
                    self._changed = trio.Event()

    async def _decide(self, upload: Upload, nursery: trio.Nursery) -> None:
        """Tries until the upload has a verdict, which may be that it cannot be checked."""
        pauses = list(_PAUSES)
        while True:
            await nursery.start(self._hold_turn, over := trio.Event())
            try:
                await in_thread(self._check, upload, not pauses)
                break
            except Exception as error:  # whatever it is, the other uploads must go on
                log.warning("Upload %d of %s has to wait: %s", upload.id, upload.name, error)
            finally:
                self._checks -= 1
                over.set()
            await trio.sleep(pauses.pop(0) if pauses else _PAUSES[-1])
        self._busy.remove(upload.name)
        self.notify()

    async def _hold_turn(self, over: trio.Event, task_status: trio.TaskStatus[None]) -> None:
        async with self._turns:
            # A bot that ran short of memory beside others would be blamed for it.
            while self._checks and machine.memory()[0] < _SPARE_BYTES:
                await trio.sleep(_TURN_SECONDS / 10)
            self._checks += 1
            task_status.started()
            with trio.move_on_after(_TURN_SECONDS):
                await over.wait()

    def _check(self, upload: Upload, last_attempt: bool) -> None:
        with self._context.store(write=True) as store:
            if not uploads.save_status(store, replace(upload, status="checking")):
                return  # an earlier attempt failed only after its verdict
            try:
                row = self._enter(upload, upload.path) if upload.path else _go_back(store, upload)
            except Exception as error:
                if not last_attempt:
                    raise
                _give_up(store, upload, error)
                return
            if row.status in ("refused", "unchanged"):
                uploads.remove_file(store, upload.path)
        log.info("Upload %d: %s, %s.", upload.id, row.bot or upload.name, row.status)

    def _enter(self, upload: Upload, path: Path) -> SubmitRow:
        (row,) = enter(
            self._context,
            [Entry(self._context.folder / path, upload.name, label=path.name)],
            guards=self._guards,
            seconds=_MOST_SECONDS,
            record=partial(_record, upload),  # with the version, so that no crash enters it twice
        )
        return row


def _go_back(store: Store, upload: Upload) -> SubmitRow:
    assert upload.back_to
    row = SubmitRow("", upload.name, "refused")
    before = latest_versions(store)[upload.name]
    try:
        version = go_back(store, upload.name, upload.back_to)
    except HostError:
        raise
    except ArenaError as error:  # its text holds a path, so only the organiser reads it
        log.warning("%s", error)
        row = replace(row, remark="That version's stored copy is damaged; upload its files again.")
    else:
        change: Change = "unchanged" if version.id == before.id else "updated"
        row = replace(row, status=change, bot=version.label, version=version.number)
    _record(upload, store, row)
    return row


def _give_up(store: Store, upload: Upload, error: Exception) -> None:
    """Refuses an upload through no known fault of its own, and keeps its file."""
    remark = "The contest's machine could not check it; tell the organiser, who has the file."
    _record(upload, store, SubmitRow("", upload.name, "refused", remark=remark))
    kept = f" It is kept as {store.folder / upload.path}." if upload.path else ""
    log.warning("Upload %d of %s is given up: %s%s", upload.id, upload.name, error, kept)


def _record(upload: Upload, store: Store, row: SubmitRow) -> None:
    words: dict[str, Any] = {"remark": row.remark, "detail": row.detail}
    verdict = replace(upload, status=row.status, version=row.version, fault=row.fault, **words)
    with store.writing():
        uploads.save_status(store, verdict)
        note_hand_in(store, upload.name, refused=row.status == "refused", late=False, **words)


def check_waiting(context: Context) -> None:
    """Works off the queue where no host does, by the same rules."""
    require_sandbox()
    try:
        trio.run(UploadQueue(context).run, True)
    except* KeyboardInterrupt:
        raise KeyboardInterrupt from None
