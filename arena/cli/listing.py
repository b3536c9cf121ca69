"""--json and --csv, the same for every command that lists."""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import Field, fields
from itertools import chain, islice
from typing import Any, Literal

from arena.cli.terminal import safe

# Where ; or a tab separates, quotes that began in the middle of a cell protect nothing.
_FORMULA = re.compile(r"""(\A|[;\t\n])(?=[ "]*[=+@-])""")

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
        print(",".join(column.name for column in columns))
        for row in rows:
            print(",".join(_csv_cell(_cell(row, column)) for column in columns))


def _cell(row: object, column: "Field[Any]") -> Cell:
    """Gives one value of a row, with a tuple as text."""
    value: Cell | tuple[Cell, ...] = getattr(row, column.name)
    separator: str = column.metadata.get("separator", " ")
    return separator.join(map(str, value)) if isinstance(value, tuple) else value


def _csv_cell(value: Cell) -> str:
    """Spells a value so that it is text to a spreadsheet, whichever separator that assumes."""
    if not isinstance(value, str):
        return "" if value is None else str(value).lower()
    text = _FORMULA.sub(r"\1'", safe(value))
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,;"\t\n]', text) else text
