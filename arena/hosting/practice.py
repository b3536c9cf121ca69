"""Practice: a contestant's private games against a bot of the ladder. Its limits and its queue."""

import logging
import secrets
import shutil
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from math import ceil
from os import getpid
from pathlib import Path
from typing import Any, Literal, TypeVar

import trio

from arena.context import Context
from arena.engine.conditions import Conditions
from arena.entries.field import default_field
from arena.errors import ArenaError, HostError, NotFoundError, UsageError, suggest, text_of
from arena.execution.workers import LocalWorkers, WorkerLostError, WorkerProcess, in_thread
from arena.hosting.practice_games import Result, build_and_play
from arena.hosting.uploads import ClosedError, SentFile, TooOftenError, require_open, require_room
from arena.runtime import machine
from arena.runtime.system import lower_priority
from arena.settings.declared import Terms
from arena.store import practices
from arena.store.bots import Version
from arena.store.database import Store, stamp
from arena.store.people import Person
from arena.store.practices import Practice

log = logging.getLogger(__name__)

T = TypeVar("T")

USUAL_DEALS, MOST_DEALS = 5, 20
_DAY = timedelta(days=1)
_SECONDS_TO_RETRY = 5
_NICENESS = 6
"""Linux weighs it 272, against 1024 for a check and 110 for the ladder, which so gets over a
quarter of what the two share."""
_LOST = "The host lost this practice, as it was stopped or in trouble; try again."


@dataclass(frozen=True)
class PracticeRequest:
    """What a contestant asks for. With `again`, what is None is as it was then."""

    file: SentFile
    against: str | None = None
    deals: int | None = None
    game: str | None = None
    again: int | None = None


@dataclass(frozen=True)
class PracticeRow:
    """A practice as its sender sees it, which is without its seed."""

    id: int
    arrived_at: str
    file: str
    game: str
    against: str
    deals: int
    again: int | None
    status: Literal["queued", "playing", "done", "refused"]
    ahead: int | None = None
    """How many wait before it, while it is queued."""
    detail: str | None = None
    score: float | None = None
    low: float | None = None
    high: float | None = None
    mean_score: float | None = None
    """In place of the three above, in a game that is rated by scores."""
    games: Sequence[dict[str, Any]] = ()


def opponents(store: Store, terms: Terms, conditions: Conditions) -> list[Version]:
    """Lists the bots that anyone may practise against."""
    return [
        version
        for version in default_field(store, house=True)
        if version.capabilities.cover(conditions.game, conditions.players)
        and not (version.entrant.remote or version.program.grant)
        and (terms.practice_against == "all" or version.house or version.reference)
    ]


@dataclass
class _Job:
    """A practice that has no result yet."""

    practice: Practice
    path: Path
    opponent: Version
    conditions: Conditions
    files: ExitStack = field(default_factory=ExitStack)
    playing: bool = False
    over: trio.Event = field(default_factory=trio.Event)


class PracticeQueue:
    """Plays practices in their order, one a core. As a bot has one at a time, bots take turns.

    The queue is in memory only. So a stored practice without a result that is not in it was lost.
    """

    def __init__(
        self, context: Context, store: Store, after_checks: Callable[[], Awaitable[None]]
    ) -> None:
        """`after_checks` returns once no upload waits for a core."""
        self._context = context
        self._store = store
        self._terms = context.terms
        self._after_checks = after_checks
        self._jobs: dict[str, _Job] = {}
        """By bot, the oldest first."""
        self._arriving: set[str] = set()
        self._queue, self._queued = trio.open_memory_channel[_Job](float("inf"))
        self._idle: list[WorkerProcess] = []
        # A thread for each of a crowd would keep the GIL from the pages.
        self._saving = trio.CapacityLimiter(1)

    @cached_property
    def games(self) -> dict[str, Conditions]:
        return {each.game: each for each in self._context.settings.conditions(usual=True)}

    def require_open(self, person: Person) -> None:
        """Raises if the contest or the day has no more practice for this person."""
        now, most = datetime.now(UTC), self._terms.practice_a_day
        require_open(self._terms, self._store, person, now)
        if not most:
            raise ClosedError("This contest has no practice", hint="hand the bot in instead.")
        recent = practices.arrivals_since(self._store, person.bot, now - _DAY)
        require_room(person, "practices", recent, most, now)

    def admit(self, person: Person) -> None:
        """Raises if a practice would be refused now, whatever it holds."""
        self.require_open(person)
        if person.bot in self._jobs or person.bot in self._arriving:
            rounds = ceil(len(self._jobs) / machine.core_count())
            seconds = max(_SECONDS_TO_RETRY, rounds)
            raise TooOftenError(
                f"{person.bot} has a practice under way; try again in {seconds} s.", seconds
            )

    async def take(self, person: Person, asked: PracticeRequest) -> PracticeRow:
        self.admit(person)
        self._arriving.add(person.bot)
        try:
            job = await trio.to_thread.run_sync(self._save, person, asked, limiter=self._saving)
        finally:
            self._arriving.remove(person.bot)
        self._jobs[person.bot] = job
        self._queue.send_nowait(job)
        return await self.find(person, job.practice.id)

    async def find(self, person: Person, practice_id: int, patience: float = 0) -> PracticeRow:
        """Tells how a practice stands, after waiting at most so many seconds for its end."""
        practice, job = _own(self._store, person, practice_id), self._jobs.get(person.bot)
        if job and job.practice == practice:
            with trio.move_on_after(patience):
                await job.over.wait()
        if not job or job.practice != practice or job.over.is_set():
            return _row(practice, await in_thread(self._result, practice))
        if job.playing:
            return _row(practice, {"status": "playing"})
        waiting = [each for each in self._jobs.values() if not each.playing]
        return _row(practice, {"status": "queued", "ahead": waiting.index(job)})

    async def run(self) -> None:
        """Plays until it is cancelled."""
        cores = LocalWorkers(self._store.files, None)
        with cores.processes(cores.count) as workers:
            self._idle = workers[:]
            if self._terms.practice_a_day:  # starting one would double the first practice's time
                with suppress(ArenaError, WorkerLostError):  # that practice will report it
                    await in_thread(workers[-1].call, partial(_nicely, getpid))
            async with trio.open_nursery() as nursery:
                for _ in workers:
                    nursery.start_soon(self._work)

    async def _work(self) -> None:
        async for job in self._queued:
            await self._after_checks()
            job.playing = True
            # The one that played last, so that no more are ever started than a crowd needs.
            worker = self._idle.pop()
            try:
                await in_thread(self._play, job, worker)
            except Exception as error:  # whatever it is, the other practices must go on
                log.warning(f"Practice {job.practice.id} is lost: " + text_of(error))
            finally:
                self._idle.append(worker)
                del self._jobs[job.practice.name]
                job.over.set()

    def _save(self, person: Person, asked: PracticeRequest) -> _Job:
        """Checks a request, and stores its row and its file."""
        name, now = asked.file.accepted_name(self._terms), datetime.now(UTC)
        with self._context.store(write=True) as store, ExitStack() as files:
            earlier = None if asked.again is None else _own(store, person, asked.again)
            opponent, conditions = self._table(store, asked, earlier)
            path = files.enter_context(store.files.scratch()) / name
            with path.open("wb") as file:
                shutil.copyfileobj(asked.file.content, file)
            practice = practices.add_practice(
                store,
                forget_before=now - _DAY,
                name=person.bot,
                arrived_at=stamp(now),
                file=path.name,
                game=conditions.game,
                against=opponent.label,
                deals=asked.deals or (earlier.deals if earlier else USUAL_DEALS),
                seed=earlier.seed if earlier else secrets.token_hex(16),
                again=asked.again,
            )
            return _Job(practice, path, opponent, conditions, files.pop_all())

    def _table(
        self, store: Store, asked: PracticeRequest, earlier: Practice | None
    ) -> tuple[Version, Conditions]:
        """Finds the opponent's latest version, and the first of the games that it plays."""
        if asked.deals is not None and not 1 <= asked.deals <= MOST_DEALS:
            raise UsageError(f"A practice has from 1 to {MOST_DEALS} deals.")
        game = earlier.game if earlier else asked.game
        if game and game not in self.games:
            raise UsageError("This contest has no such game", hint=suggest(game, self.games))
        if not (against := asked.against or (earlier and earlier.against)):
            raise UsageError("Name the opponent, as with curl -F against=random.")
        name = against.partition("@")[0]
        tables: dict[str, tuple[Version, Conditions]] = {}
        for conditions in [self.games[game]] if game else self.games.values():
            for version in opponents(store, self._terms, conditions):
                tables.setdefault(version.name, (version, conditions))
        if name not in tables:
            raise UsageError("That bot is not among the opponents", hint=suggest(name, tables))
        return tables[name]

    def _play(self, job: _Job, worker: WorkerProcess) -> None:
        practice, table = job.practice, (job.opponent.entrant, job.conditions)
        play = partial(build_and_play, self._context, practice, job.path, *table)
        with job.files:
            try:
                result = worker.call(partial(_nicely, play))
            except HostError:
                raise
            except ArenaError as error:
                detail = error.for_contestant.replace(str(job.path), practice.file)
                result = {"status": "refused", "detail": detail}
        with self._context.store(write=True) as store:
            practices.save_result(store, practice.id, result)

    def _result(self, practice: Practice) -> Result:
        with self._context.store() as store:
            return practices.result_of(store, practice.id) or {"status": "refused", "detail": _LOST}


def _own(store: Store, person: Person, practice_id: int) -> Practice:
    for practice in practices.practices_of(store, person.bot):
        if practice.id == practice_id:
            return practice
    raise NotFoundError(
        f"You have no practice {practice_id}", hint=f"only your last {practices.KEPT} are kept."
    )


def _row(practice: Practice, result: Result) -> PracticeRow:
    asked = {k: v for k, v in vars(practice).items() if k in PracticeRow.__annotations__}
    return PracticeRow(**asked, **result)


def _nicely(job: Callable[[], T]) -> T:
    """Works with what the pages and the checks leave of the cores, but ahead of the ladder."""
    lower_priority(_NICENESS)
    return job()
