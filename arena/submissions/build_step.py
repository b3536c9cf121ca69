"""Runs a build step. It is a stranger's code too, but it may reach the network."""

import logging
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.runtime.child import Child, Command, Exit
from arena.runtime.confinement import MB, Confinement
from arena.runtime.hints import line_end_hints
from arena.runtime.sandbox import sandboxed
from arena.runtime.toolchains import python_runtime, search_path, toolchain
from arena.submissions.contents import walk
from arena.submissions.package_settings import named_paths, package_settings

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 5.0
_MEMORY = 4096 * MB
_PROCESSES = 256
_THREADS = 4096
_INSIDE = "/bot"


def run_tool(
    command: Sequence[str], folder: Path, confinement: Confinement, seconds: float
) -> None:
    """Runs the command in a folder that it may write to. Raises ArenaError if it fails."""
    if "/" not in command[0] and not shutil.which(command[0], path=search_path()):
        raise ArenaError(
            f"The build needs the program {command[0]!r}, which this machine lacks; "
            "install it, or correct the build command."
        )
    settings = package_settings(folder)
    scratch = None if confinement.sandboxed else Path(tempfile.mkdtemp(prefix="arena-"))
    home = str(scratch or "/tmp")
    environment = settings | {"PATH": search_path(), "HOME": home, "TMPDIR": home}
    environment["LANG"] = "C.UTF-8"
    argv = command
    if confinement.sandboxed:
        argv = sandboxed(
            command,
            shown=[*python_runtime(), *_toolchains(command), *named_paths(settings)],
            hidden=confinement.hidden,
            mounts=["--bind", str(folder), _INSIDE, "--chdir", _INSIDE],
            network=True,
            tmp_bytes=_MEMORY,
        )
    memory = max(_MEMORY, confinement.memory)
    child = Child(
        Command(
            argv, environment, folder, confinement.sandboxed, memory, _PROCESSES, _THREADS, scratch
        )
    )
    try:
        ended = _wait_aloud(child, seconds)
    finally:
        child.stop()
    if ended is None or ended.code != 0:
        story = ended.story if ended else f"took more than {seconds:g} s"
        output = "\n".join([child.tail(), *line_end_hints(command, folder)])
        raise ArenaError(f"The build {story}; its output ends:\n{output}")
    if confinement.sandboxed:
        _carry_links_out(folder)


def _wait_aloud(child: Child, seconds: float) -> Exit | None:
    """Waits for a build, and tells of its last line at times."""
    waited = 0.0
    while (ended := child.wait(min(_SECONDS_BETWEEN_LINES, seconds))) is None:
        if (waited := waited + _SECONDS_BETWEEN_LINES) >= seconds:
            break
        last = "".join(child.tail().splitlines()[-1:])[:200]
        log.info("Still building, after %g s%s", waited, f": {last}" if last else ".")
    return ended


def _toolchains(command: Sequence[str]) -> list[Path]:
    """Finds what each word that names a program needs, since the command may be a shell script."""
    words = set(re.findall(r"[\w.+-]+", " ".join(command)))
    return [path for word in words for path in toolchain(word)]


def _carry_links_out(folder: Path) -> None:
    """Links made inside the sandbox may name the folder by the path that it had there."""
    with suppress(OSError):  # whoever reads the folder next reports what is wrong with it
        for path in list(walk(folder, lambda _: False)):
            if path.is_symlink() and (target := path.readlink()).is_relative_to(_INSIDE):
                path.unlink()
                path.symlink_to(folder / target.relative_to(_INSIDE))
