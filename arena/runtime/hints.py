"""Looks among a bot's files for the cause of a complaint."""

import os
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Literal

from arena.runtime.program import Manifest
from arena.sdk.files import clash_hints

FLUSH_HINT = (
    "If the bot has printed its answer, it forgot to flush: end each answer with a newline, and "
    "flush standard output, as endl, fflush(stdout) or out.flush() does."
)

Symptom = Literal["silent", "deaf", "left", "segfault"]
"""A bot did not answer, did not listen at its address, exited with code 0, or faulted on memory."""

# SIGSEGV as Python and as a shell report it, and Windows's code for a stack overflow.
EXIT_SYMPTOMS: dict[int | None, Symptom] = {0: "left"}
EXIT_SYMPTOMS |= dict.fromkeys([-11, 139, 0xC00000FD], "segfault")

_MISSING = re.compile(r"No such file or directory[:,] (?:open )?'([^'\n]{1,255})'", re.IGNORECASE)
_OUTSIDE = re.compile(r"Cannot run (?:\.\.)?/(?:.{0,255}/)?([^/\n]{1,255}): No such file")
_MOST_FILES = 2000


def hints_for(complaint: str, manifest: Manifest, folder: Path) -> list[str]:
    """Gives a sentence for each likely cause."""
    hints = [*line_end_hints(manifest.command or (), folder), *_missing_files(complaint, folder)]
    if outside := _OUTSIDE.search(complaint):
        hints.append(
            "A sandbox hides programs that are neither in the bot's folder nor on the PATH; "
            f"copy it into the folder, and start it as ./{outside[1]}."
        )
    if manifest.script and re.search("ImportError|AttributeError", complaint):
        script = folder / manifest.script
        hints += clash_hints([path.name for path in script.parent.iterdir() if path != script])
    return hints


def protocol_hints(symptom: Symptom | None, manifest: Manifest) -> Iterator[str]:
    """Names the usual mistakes that would explain how a bot has failed."""
    if symptom == "segfault":
        yield (
            "A bad pointer or index does that, and so does a stack overflow: deep recursion or "
            "large local arrays, where the stack's limit is usually 8 MB (`ulimit -s`)."
        )
    elif manifest.protocol == "lines":
        if symptom == "silent":
            yield FLUSH_HINT
        elif symptom == "left":
            yield "A bot reads lines until its input ends, as one process plays many games."
    elif manifest.is_engine:
        if symptom == "deaf" and manifest.protocol == "gtp":
            yield "Its command may need a flag to speak GTP, such as --mode gtp."
        elif symptom == "silent" and manifest.go:
            yield f"It is told '{manifest.go}', and not the clock: allow more time, or change go."
    elif manifest.command and symptom in ("left", "deaf"):
        yield 'If it reads standard input, write protocol = "lines" in its bot.toml.'
        yield 'An engine has protocol = "uci" or "gtp".'


def line_end_hints(command: Sequence[str], folder: Path) -> Iterator[str]:
    """Names the shell scripts of a command that were saved with Windows line ends."""
    for word in dict.fromkeys(" ".join(command).split()):
        name = word.removeprefix("./")
        if not os.path.isabs(name) and os.path.isfile(folder / name):  # noqa: PTH113, PTH117
            with (folder / name).open("rb") as file:
                first = file.readline(1000)
            for_a_shell = name.endswith(".sh") or (first.startswith(b"#!") and word != name)
            if for_a_shell and first.endswith(b"\r\n"):
                yield f"{name} has Windows line ends (CRLF); save it with Unix ones (LF)."


def _missing_files(complaint: str, folder: Path) -> Iterator[str]:
    for path in list(dict.fromkeys(_MISSING.findall(complaint)))[:3]:
        name = re.sub(r"^(.*/bot/|\./)", "", path)
        if not name.startswith("/") and name not in (names := _names(folder)):
            by_folded = {each.casefold(): each for each in names}
            nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
            cure = f"the nearest name there is {by_folded[nearest[0]]!r}" if nearest else "add it"
            yield f"The bot's folder has no file {name!r}; {cure}."


def _names(folder: Path) -> set[str]:
    files = (Path(top, name) for top, _, names in os.walk(folder) for name in names)
    return {path.relative_to(folder).as_posix() for path in islice(files, _MOST_FILES)}
