"""Runs a bot whose `act` is async: all turns of a request at once, on one event loop."""

import asyncio
import threading
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import process_time
from typing import Any, TypeVar

T = TypeVar("T")

GAMES_AT_ONCE = 16
_MOST_THREADS = 256  # for `asyncio.to_thread`, which by default would queue all but a few calls
_MARGIN = 0.03  # the seconds in which the answer must reach the referee
_BUSY_SHARE = 0.25

_own = threading.local()
_beside = ThreadPoolExecutor(1)


class Unavailable(Exception):
    """Raise it when a server that the bot needs does not answer, to be asked again later.

    It is an ordinary error unless the bot has been granted the network.
    """


class LateError(Exception):
    """A turn has used up its time."""


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs it on this thread's loop, which is kept: a client's connections belong to a loop."""
    if asyncio._get_running_loop():  # `play_game` in a notebook
        return _beside.submit(lambda: run(coroutine)).result()
    if not hasattr(_own, "loop"):
        _own.loop = asyncio.new_event_loop()
        _own.loop.set_default_executor(ThreadPoolExecutor(_MOST_THREADS))
    loop: asyncio.AbstractEventLoop = _own.loop
    return loop.run_until_complete(coroutine)


async def gather(
    turns: Sequence[Coroutine[Any, Any, T]], seconds: float | None
) -> list[T | Exception]:
    """Gives each one's result or error. Those that take over so many seconds are cancelled."""
    tasks, began = [asyncio.create_task(each) for each in turns], process_time()
    patience = None if seconds is None else seconds - min(_MARGIN, seconds / 5)
    _, late = await asyncio.wait(tasks, timeout=patience)
    # Turns that compute hold each other up. The referee then asks them again, one at a time.
    if late and len(tasks) > 1 and process_time() - began > (seconds or 0) * _BUSY_SHARE:
        _, late = await asyncio.wait(tasks)
    return [_outcome(task) for task in tasks]


def _outcome(task: "asyncio.Task[T]") -> T | Exception:
    if task.cancel():
        return LateError()
    try:
        return task.result()
    except asyncio.CancelledError:
        return RuntimeError("act was cancelled")
    except Exception as error:
        return error
