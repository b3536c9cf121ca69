"""Checks the queued uploads: each bot's in their order, and different bots' side by side."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import trio

from arena.context import Context, silent
from arena.entries.bots import go_back, sound_version
from arena.entries.entering import Entry, enter
from arena.errors import ArenaError, HostError, call, text_of
from arena.execution.workers import in_thread
from arena.hosting.uploads import require_quota
from arena.rows import SubmitRow
from arena.runtime import machine
from arena.runtime.confinement import BuildGuards
from arena.runtime.sandbox import sandbox_problem
from arena.store import uploads
from arena.store.bots import Change, disqualifications, latest_versions
from arena.store.database import Store
from arena.store.people import has_left, note_hand_in
from arena.store.uploads import Upload
from arena.submissions.build import BUILD_SECONDS

log = logging.getLogger(__name__)

_TURN_SECONDS = 3.0
"""How long a check may keep the next one from beginning. It runs on after that."""
_MOST_SECONDS = 2 * BUILD_SECONDS
_SPARE_BYTES = 2**29
_PAUSES = (2, 15, 120, 600)
"""Seconds between the attempts at an upload while this machine is in trouble. The last repeats."""
_POLL_SECONDS = 0.5
_TROUBLE = "The contest's machine is in trouble. The upload keeps its place, and is tried again."


class _Cancelled(Exception):
    """The upload was taken out of the queue while it was being checked."""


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

    async def give_way(self) -> None:
        """Returns once the checks that wait have begun, and they leave a core free."""
        async with self._turns:
            pass

    async def run(self, until_empty: bool = False) -> None:
        with self._context.store() as store:
            async with trio.open_nursery() as nursery:
                while (waiting := uploads.waiting_uploads(store)) or not until_empty:
                    for upload in waiting:
                        if upload.name not in self._busy:
                            self._busy.add(upload.name)
                            nursery.start_soon(self._decide, store, upload, nursery)
                    await self._changed.wait()
                    self._changed = trio.Event()

    async def _decide(self, store: Store, upload: Upload, nursery: trio.Nursery) -> None:
        """Tries until the upload has a verdict or is cancelled. The host's trouble is neither."""
        for pause in chain(_PAUSES, repeat(_PAUSES[-1])):
            await nursery.start(self._hold_turn, over := trio.Event())
            try:
                await in_thread(self._check, upload)
                break
            except Exception as error:  # whatever it is, the other uploads must go on
                log.warning(
                    f"Upload {upload.id} of {upload.name} is tried again in {pause:g} s, unless "
                    + call("cancel", upload.name, upload=upload.id)
                    + " gives it up: "
                    + text_of(error)
                )
            finally:
                self._checks -= 1
                over.set()
            with trio.move_on_after(pause):
                while uploads.is_waiting(store, upload):
                    await trio.sleep(_POLL_SECONDS)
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

    def _check(self, upload: Upload) -> None:
        with self._context.store(write=True) as store:
            if upload.name in disqualifications(store):  # it arrived just as that happened
                uploads.cancel_waiting(store, upload.name, uploads.DISQUALIFIED)
            if has_left(store, upload.person):  # likewise
                uploads.cancel_waiting(store, upload.name, uploads.REMOVED, upload.id)
            if not uploads.save_status(store, replace(upload, status="checking", remark=None)):
                return  # it was cancelled, or an earlier attempt failed only after its verdict
            before = latest_versions(store).get(upload.name)
            try:
                row = self._enter(upload, upload.path) if upload.path else _go_back(store, upload)
            except _Cancelled:
                log.info("Upload %d: %s, cancelled.", upload.id, upload.name)
                return
            except Exception:
                with suppress(HostError):  # on a full disk, not even this can be written
                    uploads.save_status(store, replace(upload, status="queued", remark=_TROUBLE))
                raise
            if row.status in ("refused", "unchanged"):
                uploads.remove_file(store, upload.path)
            log.info("Upload %d: %s, %s.", upload.id, row.bot or upload.name, row.status)
            if before and before.retired and not latest_versions(store)[upload.name].retired:
                log.warning(
                    f"{upload.name} was retired, and plays again since upload {upload.id}; "
                    + call("roster", remove=upload.person)
                    + " keeps out someone who has left."
                )

    def _enter(self, upload: Upload, path: Path) -> SubmitRow:
        vet = partial(require_quota, self._context.terms.storage_quota, upload.name, path)
        # Without `players`, the ladder and practice play only at the smallest table.
        entry = Entry(
            self._context.folder / path, upload.name, label=path.name, vet=vet, every_size=False
        )
        (row,) = enter(
            self._context,
            [entry],
            guards=self._guards,
            seconds=_MOST_SECONDS,
            record=partial(_record, upload),  # with the version, so that no crash enters it twice
            watch=partial(_require_waiting, upload),
        )
        return row


def _require_waiting(upload: Upload, store: Store) -> None:
    if not uploads.is_waiting(store, upload):
        raise _Cancelled


def _go_back(store: Store, upload: Upload) -> SubmitRow:
    assert upload.back_to
    row = SubmitRow("", upload.name, "refused")
    try:
        earlier = sound_version(store, upload.name, upload.back_to)
    except HostError:
        raise
    except ArenaError as error:  # its text holds a path, so only the organiser reads it
        log.warning("%s", error)
        row = replace(row, remark="That version's stored copy is damaged; upload its files again.")
        _record(upload, store, row)
        return row
    with store.writing():  # one transaction, so that a cancelled request adds no version
        before = latest_versions(store)[upload.name]
        version = go_back(store, earlier)
        change: Change = "unchanged" if version.id == before.id else "updated"
        row = replace(row, status=change, bot=version.label, version=version.number)
        _record(upload, store, row)
    return row


def _record(upload: Upload, store: Store, row: SubmitRow) -> None:
    """Saves the verdict. If the upload was cancelled, raising undoes the caller's transaction."""
    words: dict[str, Any] = {"remark": row.remark, "detail": row.detail}
    verdict = replace(upload, status=row.status, version=row.version, fault=row.fault, **words)
    with store.writing():
        if not uploads.save_status(store, verdict):
            raise _Cancelled
        note_hand_in(store, upload.name, refused=row.status == "refused", late=False, **words)


def check_waiting(context: Context) -> None:
    """Works off the queue where no host does, by the same rules."""
    require_sandbox()
    try:
        trio.run(UploadQueue(context).run, True)
    except* KeyboardInterrupt:
        raise KeyboardInterrupt from None
