"""What `tournament` and `duel` share: where the games run, and the progress display."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib.util import find_spec

from arena.cli.terminal import tell
from arena.errors import ArenaError
from arena.store.database import Store
from arena.tournament.workers import Crew, LocalCrew

_SECONDS_BETWEEN_LOG_LINES = 30


def hire_crew(store: Store, jobs: int | None, cluster: str | None) -> Crew:
    if cluster is None:
        return LocalCrew(store.shelf, jobs)
    if not find_spec("distributed"):
        raise ArenaError(
            "--cluster needs Dask; install arena with its cluster extra, as with "
            "`pip install '.[cluster]'` in its clone."
        )
    from arena.tournament.cluster import ClusterCrew

    return ClusterCrew(cluster, store.shelf)


@contextmanager
def progress_bar(total: float, timed: bool) -> Iterator[Callable[[float, str], None]]:
    """Yields a function to call with the amount done and a caption. A log gets a line at times."""
    if not sys.stderr.isatty():
        yield _log_lines(total, timed)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    time_left = [TimeRemainingColumn(compact=True), TextColumn("left")] if timed else []
    columns = [BarColumn(24), TextColumn("{task.description}", markup=False), *time_left]
    # Matches may end minutes apart, so the usual half minute would give no estimate.
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, speed_estimate_period=1800
    )
    with bar:
        task = bar.add_task("starting the bots", total=total)
        bar.advance(task, 0)
        yield lambda done, caption: bar.update(task, completed=done, description=caption)


def _log_lines(total: float, timed: bool) -> Callable[[float, str], None]:
    started = logged = time.monotonic()

    def log(done: float, caption: str) -> None:
        nonlocal logged
        if (now := time.monotonic()) - logged > _SECONDS_BETWEEN_LOG_LINES:
            logged = now
            left = timedelta(seconds=round((now - started) * (total / done - 1) if done else 0))
            tell(f"{caption}, {left} left" if timed else caption)

    return log
