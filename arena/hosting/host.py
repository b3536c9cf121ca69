"""All of a hosted contest but its pages: the queues, the ladder, and the latest fits."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial

import trio

from arena.competitions.snapshot import Fits, Snapshot, open_snapshot
from arena.context import Context
from arena.entries.bots import enter_house_bots
from arena.errors import ArenaError, UsageError, call, keyword, text_of
from arena.execution.workers import WorkerLostError, WorkerProcess, in_thread
from arena.hosting.ladder import check_ladder, play_ladder
from arena.hosting.practice import PracticeQueue
from arena.hosting.queue import UploadQueue, require_sandbox
from arena.hosting.uploads import SentFile, UploadRow, admit, queue_upload
from arena.runtime.system import allow_many_descriptors, lower_priority
from arena.store import uploads
from arena.store.database import Store
from arena.store.people import ORGANISER, Person, cookie_for, find_person, holder_of, invited

__all__ = ["Host", "Person", "cookie_for", "open_host"]

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_FITS = 1.5
_SECONDS_TO_RECOVER = 3
_FIT_NICENESS = 6  # as a practice, for which somebody waits as well


class Host:
    """A contest that takes uploads. Use it from one trio task tree; only `snapshot` from threads.

    The ladder and the fit have processes of their own, so that neither holds up a request.
    """

    def __init__(self, context: Context, store: Store) -> None:
        self.context = context
        self.store = store
        """For small reads, which never wait."""
        self.terms = context.terms
        self.fits = _fits(context)
        self._queue = UploadQueue(context)
        self.practice = PracticeQueue(context, store, self._queue.give_way)

    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """Reads the results, with the ratings of a few seconds ago."""
        return open_snapshot(self.context, self.fits)

    def identify(self, secret: str, *, cookie: bool = False) -> Person | None:
        """Finds whose token or cookie it is. A wrong one costs a hash and one look-up."""
        person_id = holder_of(self.store, secret, cookie=cookie)
        return None if person_id is None or person_id == ORGANISER else self.person(person_id)

    def is_organiser(self, secret: str, *, cookie: bool = False) -> bool:
        return holder_of(self.store, secret, cookie=cookie) == ORGANISER

    def person(self, person_id: str) -> Person:
        return find_person(self.store, person_id)

    def admit(self, person: Person) -> None:
        """Raises if an upload would be refused now, whatever it holds."""
        admit(self.terms, self.store, person, datetime.now(UTC))

    async def take(self, person: Person, sent: SentFile | int) -> UploadRow:
        """Queues an upload. A bot's must be taken one after another."""
        try:
            return await in_thread(queue_upload, self.context.folder, self.terms, person, sent)
        finally:
            self._queue.notify()

    async def run(self) -> None:
        """Checks uploads, plays practices and the ladder, and fits, until it is cancelled."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._check_uploads)
            nursery.start_soon(self.practice.run)
            nursery.start_soon(self._keep_going, "ladder", self._play)
            nursery.start_soon(self._keep_going, "fit of the ratings", self._fit)

    async def _check_uploads(self) -> None:
        with ExitStack() as held:
            while not uploads.take_lock(self.store, uploads.CHECKING, held):  # a tournament has it
                await trio.sleep(_SECONDS_TO_RECOVER)
            await self._queue.run()

    async def _keep_going(self, what: str, job: Callable[[WorkerProcess], Awaitable[None]]) -> None:
        """Runs a job with a process of its own, and again whenever it fails."""
        process, pause = WorkerProcess(self.store.files), _SECONDS_TO_RECOVER
        try:
            while True:
                began = trio.current_time()
                try:
                    await job(process)
                except (ArenaError, WorkerLostError) as error:
                    lasted = trio.current_time() - began
                    pause = _SECONDS_TO_RECOVER if lasted > 60 else min(2 * pause, 60)
                    log.warning(
                        f"The {what} stopped, and goes on in {pause:g} s: " + text_of(error)
                    )
                await trio.sleep(pause)
        finally:
            process.dismiss()
            process.wait()

    async def _play(self, process: WorkerProcess) -> None:
        await in_thread(process.call, partial(_play_nicely, self.context))

    async def _fit(self, process: WorkerProcess) -> None:
        while True:
            began = trio.current_time()
            fit = partial(_newer_fits, self.context, self.fits.revision)
            self.fits = await in_thread(process.call, fit) or self.fits
            # However large the contest grows, the fit takes at most a third of a core.
            await trio.sleep(max(_SECONDS_BETWEEN_FITS, 2 * (trio.current_time() - began)))


@contextmanager
def open_host(context: Context) -> Iterator[Host]:
    """Checks the settings, and takes the folder, which only one host may have."""
    if context.settings.sandbox == "off":
        raise UsageError(
            "Strangers' uploads run only in the sandbox",
            hint="leave out " + keyword("sandbox", "off") + ".",
        )
    require_sandbox()
    check_ladder(context)
    allow_many_descriptors()
    with context.store(write=True) as store, ExitStack() as held:
        if not uploads.take_lock(store, uploads.HOSTING, held):
            raise ArenaError(
                f"{context.folder} is being hosted already", hint="stop that host first."
            )
        uploads.sweep_files(store)
        enter_house_bots(store)  # so that the first practice has opponents
        if not invited(store):
            log.warning(
                "Nobody can upload yet; make their links with "
                + call("roster")
                + " and "
                + call("invite")
                + "."
            )
        yield Host(context.with_settings(sandbox="on"), store)


def _play_nicely(context: Context) -> None:
    """Plays the ladder with what the pages and the checks leave of the cores."""
    lower_priority()
    play_ladder(context)


def _fits(context: Context) -> Fits:
    with open_snapshot(context) as results:
        return results.fits()


def _newer_fits(context: Context, revision: str) -> Fits | None:
    lower_priority(_FIT_NICENESS)
    with open_snapshot(context) as results:
        return None if results.revision == revision else results.fits()
