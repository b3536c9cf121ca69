"""Prints text, tables, JSON, CSV and progress. No text from a bot may act on the terminal."""

import io
import json
import logging
import re
import sys
import time
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from datetime import timedelta
from itertools import chain, islice
from typing import Any, Literal

import click

from arena.context import OnProgress, Progress
from arena.errors import ArenaError, Mention, Phrase, RulesError
from arena.rows import Cell, cells_of
from arena.runtime.system import as_typed
from arena.text import safe

FOLDER = "arena.folder"
"""The key in click's context of a results folder that a suggested command must name."""

# Where ; or a tab separates, quotes that began in the middle of a cell protect nothing.
_FORMULA = re.compile(r"""(\A|[;\t\n])(?=[ "]*[=+@-])""")

Form = Literal["json", "csv"]

_SECONDS_BETWEEN_LOG_LINES = 30


def worded(text: str) -> str:
    """Spells the settings that a text names as flags, and its calls as commands."""
    return Phrase(text).worded(_spelled)


def flag_of(setting: str) -> str:
    return f"--{setting.strip('_').replace('_', '-')}"


def _spelled(mention: Mention) -> str:
    words = list(map(str, mention.arguments))
    for name, value in mention.keywords.items():
        words += [flag_of(name), *([] if value is True or value is ... else [str(value)])]
    if not mention.command:
        return as_typed(*words)
    if (context := click.get_current_context(silent=True)) and FOLDER in context.meta:
        words += ["--results", context.meta[FOLDER]]
    return f"`{as_typed('arena', mention.command, *words)}`"


def show(text: str = "", *, bold: bool = False) -> None:
    """Prints a result on standard output."""
    click.secho(safe(worded(text)), bold=bold or None)


def tell(text: str) -> None:
    """Prints progress or a warning on standard error."""
    print(safe(worded(text)), file=sys.stderr, flush=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a table, uncut. A heading that starts with ">" aligns its column right."""
    from rich.cells import cell_len

    titles = [heading.removeprefix(">") for heading in headings]
    cells = [[" ".join(safe(str(cell)).split("\n")) for cell in row] for row in [titles, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = []
        for heading, cell, width in zip(headings, row, widths, strict=True):
            gap = " " * (width - cell_len(cell))
            padded.append(gap + cell if heading.startswith(">") else cell + gap)
        click.secho("  ".join(padded).rstrip(), dim=not number or None)


def show_totals(statuses: Iterable[str]) -> None:
    """Ends a list with a line that counts each status."""
    counts = ", ".join(f"{count} {status}" for status, count in Counter(statuses).items())
    show(f"\n{counts or 'None'}.")


def rank_cell(rank: int | None) -> str:
    """Words the rank of a bot that has played. A reference bot takes none."""
    return str(rank or "ref.")


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds >= 0.9995:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.3g} ms" if seconds >= 0.001 else f"{seconds * 1000:.2f} ms"


def tell_error(error: BaseException) -> None:
    """Tells how to go on, if the library noted that, and then what went wrong."""
    for note in getattr(error, "__notes__", ()):
        tell(note)
    if isinstance(error, RulesError) and error.__cause__:
        tell("".join(traceback.format_exception(error.__cause__)).rstrip())
    if isinstance(error, ArenaError):
        tell("Error: " + error.text)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = "Warning: " if record.levelno >= logging.WARNING else ""
        tell(level + (record.msg if isinstance(record.msg, Phrase) else record.getMessage()))


def set_up() -> None:
    """Sends the lower layers' warnings to standard error, and lets any name be printed."""
    logger = logging.getLogger("arena")
    logger.handlers = [_Teller()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def emit(form: Form, kind: Any, rows: Iterable[object]) -> None:
    """Prints rows of that dataclass."""
    rest = ({key: _worded_cell(cell) for key, cell in cells_of(row).items()} for row in rows)
    first = list(islice(rest, 1))  # so that a mistake is raised before any output
    if isinstance(sys.stdout, io.TextIOWrapper):  # for another program, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if form == "json":
        separator = "\n"
        sys.stdout.write("[")
        for cells in chain(first, rest):
            sys.stdout.write(f"{separator}  {json.dumps(cells, allow_nan=False)}")
            separator = ",\n"
        sys.stdout.write("\n]\n")
    else:
        print(",".join(map(_csv_cell, first[0] if first else (each.name for each in fields(kind)))))
        for cells in chain(first, rest):
            print(",".join(map(_csv_cell, cells.values())))


def _worded_cell(cell: Cell) -> Cell:
    return worded(cell) if isinstance(cell, Phrase) else cell


def _csv_cell(value: Cell) -> str:
    """Spells a value so that it is text to a spreadsheet, whichever separator that assumes."""
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    text = _FORMULA.sub(r"\1'", safe(value))
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,;"\t\n]', text) else text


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
