"""What runs on a Dask worker: it keeps bots' files, and plays through the same worker process."""

import asyncio
import shutil
import sys
import sysconfig
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import distributed

from arena.engine.conditions import Conditions
from arena.errors import ArenaError
from arena.execution.workers import WorkerProcess
from arena.referee.match import Block, MatchResult
from arena.runtime.sandbox import sandbox_problem
from arena.runtime.toolchains import search_path
from arena.submissions.file_store import FileStore

# An organiser that was killed cannot dismiss its workers.
_IDLE_SECONDS = 20

Answer = list[MatchResult] | set[str]
"""A block's results, or else the digests of the folders that must be sent first."""


@dataclass(frozen=True)
class Needs:
    """What a machine must have, or good bots would be blamed for what it lacks."""

    conditions: Sequence[Conditions]
    sandboxed: bool
    programs: Sequence[str]
    platform: str | None
    """Set if some bot was built, and so runs only on the organiser's kind of machine."""


@dataclass
class _Slot:
    process: WorkerProcess
    idle: threading.Timer | None = None
    verified: set[str] = field(default_factory=set)
    """The digests of the folders that were found whole."""


_slots: dict[tuple[str, int], _Slot] = {}
_slots_lock = threading.Lock()


def platform() -> str:
    return f"{sys.implementation.cache_tag} on {sysconfig.get_platform()}"


def digests_of(block: Block) -> set[str]:
    programs = [entrant.program for match in block for entrant in match.entrants]
    return {each for p in programs for each in (p.files, p.packages) if each}


def shortcoming(needs: Needs) -> str | None:
    """Why this machine cannot play, if it cannot."""
    if needs.sandboxed and (problem := sandbox_problem()):
        return f"it has no sandbox, as {problem}"
    if needs.platform not in (None, platform()):
        return f"it has {platform()}, and the bots were built for {needs.platform}"
    for program in needs.programs:
        if not shutil.which(program, path=search_path()):
            return f"it lacks the program '{program}', which a bot needs"
    for conditions in needs.conditions:
        try:
            conditions.require_current()
        except ArenaError:
            return f"it lacks version {conditions.rules_version} of the game {conditions.game}"
    return None


async def missing_blobs(listing: bytes, dask_worker: distributed.Worker) -> list[str]:
    return await asyncio.to_thread(_file_store(dask_worker).missing_blobs, listing)


async def add_blobs(blobs: Sequence[bytes], dask_worker: distributed.Worker) -> None:
    for blob in blobs:
        await asyncio.to_thread(_file_store(dask_worker).add_blob, blob)


async def assemble(listing: bytes, dask_worker: distributed.Worker) -> None:
    await asyncio.to_thread(_file_store(dask_worker).assemble, listing)


def play(block: Block, run: str, number: int) -> Answer:
    """Plays it. After a fault, it counts only if no cleaner has removed any of the files."""
    file_store = _file_store(distributed.get_worker())
    digests = digests_of(block)
    if missing := {digest for digest in digests if not file_store.has(digest)}:
        return missing
    with _slots_lock:
        slot = _slots.setdefault((run, number), _Slot(WorkerProcess(file_store)))
        if slot.idle:
            slot.idle.cancel()
    try:
        if damaged := _damaged(file_store, digests - slot.verified):
            return damaged
        slot.verified.update(digests)
        hiding = replace(confinement := block[0].confinement, hidden=(file_store.root,))
        results = slot.process.play_and_wait([replace(m, confinement=hiding) for m in block])
        faulty = any(g.forfeits for each in results for deal in each.deals for g in deal.games)
        if faulty and (damaged := _damaged(file_store, digests)):
            return damaged
    finally:
        slot.idle = threading.Timer(_IDLE_SECONDS, dismiss, [run, number])
        slot.idle.daemon = True
        slot.idle.start()
    return [replace(r, rest=r.rest and replace(r.rest, confinement=confinement)) for r in results]


def _damaged(file_store: FileStore, digests: Iterable[str]) -> set[str]:
    damaged = set()
    for digest in digests:
        try:
            file_store.verify(digest)
        except ArenaError:
            damaged.add(digest)
    return damaged


def dismiss(run: str, number: int | None = None) -> None:
    """Ends the processes of one slot, or of all that serve that run."""
    with _slots_lock:
        keys = [key for key in _slots if key[0] == run and number in (None, key[1])]
        slots = [_slots.pop(key) for key in keys]
    for slot in slots:
        slot.process.dismiss()
    for slot in slots:
        slot.process.wait()


def _file_store(worker: distributed.Worker) -> FileStore:
    return FileStore(Path(worker.local_directory) / "arena-bots")
