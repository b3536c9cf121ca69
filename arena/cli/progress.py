"""Shows the library's progress: a bar on a terminal, and a line at times in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from arena.api.progress import OnProgress, Progress
from arena.cli.terminal import safe, tell

_SECONDS_BETWEEN_LOG_LINES = 30


@contextmanager
def shown_progress(timed: bool) -> Iterator[OnProgress]:
    """Yields the callback. If `timed`, it also estimates the time that is left."""
    with (_bar if sys.stderr.isatty() else _log_lines)(timed) as show_step:
        yield lambda step: tell(step.text) if step.total is None else show_step(step)


@contextmanager
def _bar(timed: bool) -> Iterator[OnProgress]:
    from rich import console, progress

    columns = [progress.BarColumn(24), progress.TextColumn("{task.description}", markup=False)]
    columns += [progress.TimeRemainingColumn(compact=True), progress.TextColumn("left")] * timed
    # Matches may end minutes apart, so the usual half minute would give no estimate.
    bar = progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, speed_estimate_period=1800
    )
    task = bar.add_task("")

    def update(step: Progress) -> None:
        bar.update(task, completed=step.done, total=step.total, description=safe(step.text))
        bar.advance(task, 0)
        bar.start()

    try:
        yield update
    finally:
        bar.stop()


@contextmanager
def _log_lines(timed: bool) -> Iterator[OnProgress]:
    started = logged = time.monotonic()

    def log(step: Progress) -> None:
        nonlocal logged
        if (now := time.monotonic()) - logged > _SECONDS_BETWEEN_LOG_LINES and step.done:
            logged = now
            left = timedelta(seconds=round((now - started) * ((step.total or 0) / step.done - 1)))
            tell(f"{step.text}, {left} left" if timed else step.text)

    yield log
