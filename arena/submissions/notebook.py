"""Makes Python files of a Jupyter notebook's code cells."""

import json
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import msgspec

from arena.errors import ArenaError
from arena.submissions.archive import member_path
from arena.submissions.contents import MEGABYTE, File, memory_file
from arena.submissions.requirements import standard_requirement

LARGEST_NOTEBOOK = 50 * MEGABYTE
LARGEST_CODE = 5 * MEGABYTE

# What IPython reads as no Python: a magic, a shell command, pip without its mark, a call for help.
_MAGIC = re.compile(
    r"""(?P<indent>[ \t]*+)
    (?P<line>(?:(?:\w+[ ]*=[ ]*)?[%!] | (?:pip3?|conda)[ ]+install\b | \?)(?:\\\n|.)*
      | [\w.]+\?\??[ ]*$)""",
    re.VERBOSE | re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?P<long>\"{3}|'{3})(?:\\.|.)*?(?:(?P=long)|\Z)
    | (?P<short>["'])(?:\\.|[^\n])*?(?:(?P=short)|(?=\n)|\Z)
    | \#[^\n]* | \\\n | [][(){}\n]""",
    re.VERBOSE | re.DOTALL,
)
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_RUN_AS_PYTHON = ("time", "capture", "prun")
_PIP_INSTALL = re.compile(r"\bpip3? +install +([^#&|]*)")
_OPTION = re.compile(r"(?<!\S)(?:-[rcefit]|--[\w-]*(?:url|links|requirement|target))\s+\S+")


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Document(msgspec.Struct):
    cells: list[_Cell]


@dataclass
class Notebook:
    code: str = ""
    written: dict[str, str] = field(default_factory=dict)
    """The files that its cells make with %%writefile."""
    packages: list[str] = field(default_factory=list)
    """Those that its pip lines name."""

    def files(self, script: str) -> dict[str, File]:
        """Gives its code under that path, and beside it the files that it writes."""
        folder = PurePosixPath(script).parent
        written = {str(folder / name): text for name, text in self.written.items()}
        return {name: memory_file(text) for name, text in ({script: self.code} | written).items()}


def read_notebook(file: File, label: str) -> Notebook:
    """Reads the code cells in order. Lines that are no Python do nothing."""
    notebook = Notebook()
    lines: list[str] = []
    for text in _code_cells(file, label):
        magic = _CELL_MAGIC.match(text)
        body = text[magic.end() :] if magic else text
        if magic and magic[1] in ("writefile", "file") and (words := magic[2].split()):
            name = member_path(words[-1].strip("\"'").removeprefix("/content/"), label)
            appends = "-a" in words or "--append" in words
            notebook.written[name] = (notebook.written.get(name, "") if appends else "") + body
        elif not magic or magic[1] in _RUN_AS_PYTHON:
            lines += [*_without_magics(body, notebook.packages), "\n"]
    if any("display(" in line for line in lines):
        lines.insert(0, "display = print  # a notebook has it without an import\n")
    # Any cell may begin with such an import, but in a file it must come first.
    lines.sort(key=lambda line: not line.startswith("from __future__ "))
    notebook.code = "".join(lines)
    return notebook


def _code_cells(file: File, label: str) -> list[str]:
    if file.size > LARGEST_NOTEBOOK:
        raise ArenaError(
            f"{label} is over {LARGEST_NOTEBOOK // MEGABYTE} MB", hint="clear its outputs."
        )
    data = b"".join(file.chunks())
    try:
        text = data.decode(json.detect_encoding(data))
        cells = msgspec.json.decode(text, type=_Document).cells
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ArenaError(
            f"{label} is damaged or is no notebook ({error})", hint="save it again from Jupyter."
        ) from error
    texts = ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    if sum(map(len, texts)) > LARGEST_CODE:
        raise ArenaError(
            f"{label} has over {LARGEST_CODE // MEGABYTE} MB of code", hint="put data into a file."
        )
    return [text.replace("\r\n", "\n").rstrip() + "\n" for text in texts if text.strip()]


def _without_magics(cell: str, packages: list[str]) -> Iterator[str]:
    """Gives a cell line by line, and adds what its pip lines name to `packages`."""
    cell, start = textwrap.dedent(cell), 0
    while start < len(cell):
        if magic := _MAGIC.match(cell, start):
            line = magic["line"].replace("\\\n", " ")
            packages += _packages_in(line)
            yield f"{magic['indent']}pass  # {line}\n"
            start = magic.end() + 1
        else:
            yield cell[start : (start := _end_of_statement(cell, start))]


def _end_of_statement(cell: str, start: int) -> int:
    """Finds the end of a logical line, so that a % inside a string or brackets is left alone."""
    depth = 0
    for token in _TOKEN.finditer(cell, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and depth <= 0:
            return token.end()
    return len(cell)


def _packages_in(line: str) -> list[str]:
    packages: list[str] = []
    for arguments in _PIP_INSTALL.findall(line):
        for word in _OPTION.sub("", arguments).split():
            with suppress(ValueError):  # options, addresses and redirections
                packages += filter(None, [standard_requirement(word.strip("\"'"))])
    return packages
