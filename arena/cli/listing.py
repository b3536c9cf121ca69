"""--json and --csv, the same for every command that lists."""

import csv
import json
import sys
from collections.abc import Iterable
from dataclasses import Field, fields
from itertools import chain, islice
from typing import Any, Literal

from arena.cli.terminal import safe
from arena.engine.conditions import spell_option

Form = Literal["json", "csv"]
Cell = str | int | float | bool | None


def emit(form: Form, kind: Any, rows: Iterable[object]) -> None:
    """Prints rows of that dataclass."""
    columns, rest = fields(kind), iter(rows)
    rows = chain(list(islice(rest, 1)), rest)  # so that a mistake is raised before any output
    if form == "json":
        separator = "\n"
        sys.stdout.write("[")
        for row in rows:
            cells = {column.name: _cell(row, column) for column in columns}
            sys.stdout.write(f"{separator}  {json.dumps(cells, allow_nan=False)}")
            separator = ",\n"
        sys.stdout.write("\n]\n")
    else:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(column.name for column in columns)
        writer.writerows([_csv_cell(_cell(row, column)) for column in columns] for row in rows)


def _cell(row: object, column: "Field[Any]") -> Cell:
    """Gives one value of a row, with a tuple as text."""
    value: Cell | tuple[Cell, ...] = getattr(row, column.name)
    separator: str = column.metadata.get("separator", " ")
    return separator.join(map(str, value)) if isinstance(value, tuple) else value


def _csv_cell(value: Cell) -> Cell:
    if isinstance(value, bool):
        return spell_option(value)
    if not isinstance(value, str):
        return value
    text = safe(value)
    # A spreadsheet would run it as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
