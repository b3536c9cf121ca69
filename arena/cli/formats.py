"""--json and --csv, the same for every command that lists."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

import click

from arena.cli.terminal import safe
from arena.games.conditions import spell_option
from arena.games.contract import Options

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Format = Literal["json", "csv"]
Cell = str | int | float | bool | None
Columns = Mapping[str, Callable[[T], Cell]]
"""Each key, and how to get its value from an item. A released key is never removed."""


def format_options(command: F) -> F:
    """Gives the command the argument `form`, which is None for a table."""
    for form, text in ("csv", "Print CSV."), ("json", "Print a JSON array of flat objects."):
        command = click.option(f"--{form}", "form", flag_value=form, default=None, help=text)(
            command
        )
    return command


def emit(form: Format, columns: Columns[T], items: Iterable[T]) -> None:
    rows = ({key: value_of(item) for key, value_of in columns.items()} for item in items)
    if form == "json":
        separator = "\n"
        sys.stdout.write("[")
        for row in rows:
            sys.stdout.write(f"{separator}  {json.dumps(row, allow_nan=False)}")
            separator = ",\n"
        sys.stdout.write("\n]\n")
    else:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(_csv_cell, row.values()) for row in rows)


def spell_options(options: Options) -> str:
    """Rule options in one cell."""
    return " ".join(f"{name}={spell_option(value)}" for name, value in options.items())


def rounded(number: float | None, decimals: int) -> float | None:
    return None if number is None else round(number, decimals)


def _csv_cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return spell_option(value)
    if not isinstance(value, str):
        return value
    text = safe(value)
    # A spreadsheet would run it as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
