"""The workers of a Dask cluster: one for each thread, admitted as they join."""

import asyncio
import logging
import secrets
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import distributed
import trio

import arena
from arena.errors import ArenaError, HostError, prefixed
from arena.execution import cluster_side
from arena.execution.workers import Worker, WorkerGoneError, WorkerLostError, in_thread
from arena.referee.match import Block, Match, MatchResult
from arena.runtime.confinement import MB
from arena.runtime.toolchains import search_path
from arena.submissions.file_store import FileStore

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_ROLL_CALL_SECONDS = 0.5
_PARCEL_BYTES = 32 * MB
_MOST_SENDINGS = 4


@dataclass
class _Machine:
    """One Dask worker."""

    client: Any
    address: str
    name: str
    threads: int
    file_store: FileStore
    sending: trio.Lock = field(default_factory=trio.Lock)
    gone: trio.Event = field(default_factory=trio.Event)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        return self.client.run(function, *arguments, workers=[self.address])[self.address]

    def shortcoming(self, needs: cluster_side.Needs) -> str | None:
        try:
            # A lambda travels as code, so a worker of any release can answer it.
            if (theirs := self.call(lambda: __import__("arena").__version__)) != arena.__version__:
                return f"it runs arena {theirs}; install {arena.__version__} there"
            problem: str | None = self.call(cluster_side.shortcoming, needs)
        except Exception as error:  # whatever an unknown installation raises
            return f"arena does not load there ({error}); install arena {arena.__version__} there"
        return problem

    def send(self, digest: str) -> None:
        """Sends it those files of a stored folder that it lacks."""
        listing = self.file_store.listing(digest)
        for parcel in self._parcels(self.call(cluster_side.missing_blobs, listing)):
            self.call(cluster_side.add_blobs, parcel)
        self.call(cluster_side.assemble, listing)

    def _parcels(self, blobs: Sequence[str]) -> Iterator[list[bytes]]:
        parcel: list[bytes] = []
        size = 0
        for blob in blobs:
            parcel.append(self.file_store.blob_path(blob).read_bytes())
            size += len(parcel[-1])
            if size > _PARCEL_BYTES or blob == blobs[-1]:
                yield parcel
                parcel, size = [], 0


@dataclass(frozen=True, eq=False)
class _Thread:
    """One thread of a Dask worker. Matches are pinned to it, since its bots' processes are."""

    machine: _Machine
    run: str
    number: int

    async def play(self, block: Block) -> list[MatchResult]:
        name = self.machine.name
        try:
            for _ in range(_MOST_SENDINGS):
                if isinstance(answer := await self._submit(block), list):
                    return answer
                async with self.machine.sending:
                    for digest in answer:
                        await in_thread(self.machine.send, digest)
            raise HostError("Bots' files keep vanishing", hint="check its --local-directory.")
        except ArenaError as error:
            raise prefixed(f"On the worker {name}: ", error, HostError) from error
        except Exception as error:  # Dask has many ways to say that a machine is gone
            with trio.move_on_after(3 * _ROLL_CALL_SECONDS):
                await self.machine.gone.wait()
                raise WorkerGoneError(f"{name} left the cluster") from error
            raise WorkerLostError(f"{name} failed ({error})") from error

    async def interrupt(self) -> None:
        with suppress(Exception):  # then the machine has gone, and `play` says so
            await in_thread(self.machine.call, cluster_side.dismiss, self.run, self.number)

    async def _submit(self, block: Block) -> cluster_side.Answer:
        machine = self.machine
        future = machine.client.submit(
            cluster_side.play, block, self.run, self.number, workers=[machine.address], pure=False
        )
        answers: list[cluster_side.Answer | Exception] = []

        async def wait_for_answer() -> None:
            try:
                answers.append(await in_thread(future.result))
            except Exception as error:
                answers.append(error)
            nursery.cancel_scope.cancel()

        # A task that is pinned to a dead worker would wait for it for ever.
        async with trio.open_nursery() as nursery:
            nursery.start_soon(wait_for_answer)
            await machine.gone.wait()
            nursery.cancel_scope.cancel()
        if not answers:
            await in_thread(future.cancel)
            raise ConnectionError(machine.address)
        if isinstance(answers[0], Exception):
            raise answers[0]
        return answers[0]


class ClusterWorkers:
    """Follows a Dask scheduler's workers. Dask's own configuration supplies the TLS settings."""

    count = 1

    def __init__(self, address: str, file_store: FileStore) -> None:
        self._address = address
        self._file_store = file_store
        self._run = secrets.token_hex(8)
        self._machines: dict[str, _Machine | None] = {}
        """By address. None was refused."""
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
        self._client: Any = None
        try:
            with ThreadPoolExecutor(1) as thread:  # ours may be running an event loop
                thread.submit(asyncio.run, _knock(address)).result()
        except FileNotFoundError as error:
            raise ArenaError(
                "A certificate or key that Dask's TLS settings name is missing",
                hint="give each file's whole path there.",
            ) from error
        except Exception as error:
            raise ArenaError(
                f"No Dask scheduler answers at {address} ({error})",
                hint="start one with `dask scheduler`, and check the address and the TLS settings.",
            ) from error

    async def supply(self, matches: Sequence[Match], employ: Callable[[Worker], None]) -> None:
        needs = _needs(matches)
        try:
            if not await self._roll_call():
                log.warning("The cluster has no workers yet; waiting for `dask worker`.")
            async with trio.open_nursery() as nursery:  # so that one that hangs holds up no other
                while True:
                    for machine in self._follow(await self._roll_call()):
                        nursery.start_soon(self._admit, machine, needs, employ)
                    await trio.sleep(_ROLL_CALL_SECONDS)
        finally:
            with trio.move_on_after(1.5, shield=True):
                await in_thread(self._close)

    async def _roll_call(self) -> dict[str, Any]:
        try:
            with trio.fail_after(6 * _CONNECT_SECONDS):
                identity = await in_thread(self._ask_scheduler)
        except Exception as error:
            raise HostError(
                f"The Dask scheduler at {self._address} no longer answers", hint="start it again."
            ) from error
        return dict(identity["workers"])

    def _follow(self, present: dict[str, Any]) -> Iterator[_Machine]:
        """Marks those that have left as gone, and yields those that have come."""
        for address in self._machines.keys() - present.keys():
            if left := self._machines.pop(address):
                left.gone.set()
        for address in sorted(present.keys() - self._machines.keys()):
            name, threads = str(present[address]["name"]), present[address]["nthreads"]
            machine = _Machine(self._client, address, name, threads, self._file_store)
            self._machines[address] = machine
            yield machine

    async def _admit(
        self, machine: _Machine, needs: cluster_side.Needs, employ: Callable[[Worker], None]
    ) -> None:
        problem = await in_thread(machine.shortcoming, needs)
        if machine.gone.is_set():
            return
        if not problem:
            for number in range(machine.threads):
                employ(_Thread(machine, self._run, number))
            return
        log.warning("The worker %s is refused: %s.", machine.name, problem)
        self._machines[machine.address] = None
        if not any(self._machines.values()):
            raise HostError(
                "Every worker of the cluster was refused", hint="put right what is said above."
            )

    def _ask_scheduler(self) -> Any:
        if not self._client:
            self._client = distributed.Client(  # type: ignore[no-untyped-call]
                self._address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
            # Whenever a group of tasks empties, the scheduler begins a new span of 7 kB, and keeps
            # them all. This result stays in the group of the matches, so that they share one span.
            self._group_keeper = self._client.submit(int, key=f"play-{uuid4()}")
        return self._client.sync(self._client.scheduler.identity, n_workers=-1)

    def _close(self) -> None:
        if not self._client:
            return
        admitted = [address for address, machine in self._machines.items() if machine]
        with suppress(Exception):  # they dismiss themselves when left idle
            self._client.run(cluster_side.dismiss, self._run, workers=admitted)
        self._client.close()


async def _knock(address: str) -> None:
    """Tries to connect. A Client that failed to would hang for a while as the program exits."""
    security = distributed.Security()  # type: ignore[no-untyped-call]
    arguments = security.get_connection_args("client")  # type: ignore[no-untyped-call]
    connect: Any = distributed.comm.core.connect
    await (await connect(address, timeout=_CONNECT_SECONDS, **arguments)).close()


def _needs(matches: Sequence[Match]) -> cluster_side.Needs:
    manifests = {entrant.program.manifest for match in matches for entrant in match.entrants}
    commands = {manifest.command[0] for manifest in manifests if manifest.command}
    built = any(manifest.build or manifest.requirements for manifest in manifests)
    return cluster_side.Needs(
        conditions=list({match.conditions.game: match.conditions for match in matches}.values()),
        sandboxed=any(match.confinement.sandboxed for match in matches),
        programs=[c for c in commands if "/" not in c and shutil.which(c, path=search_path())],
        platform=cluster_side.platform() if built else None,
    )
