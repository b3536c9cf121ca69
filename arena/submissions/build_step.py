"""Runs a build step. It is a stranger's code too, but it may write to its folder."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic

from arena.errors import ArenaError
from arena.runtime import system
from arena.runtime.child import Child, Command, Exit
from arena.runtime.confinement import MB, Confinement
from arena.runtime.hints import line_end_hints
from arena.runtime.sandbox import sandboxed
from arena.runtime.toolchains import python_runtime, search_path, toolchain
from arena.submissions.contents import Limits, unreadable, walk
from arena.submissions.package_settings import named_paths, offline_settings

log = logging.getLogger(__name__)

_LABEL = "While it is built, the bot's folder"


def check_disk_use(folder: Path, supervisor: int | None, limits: Limits) -> None:
    """Raises if the folder, with the deleted files that a build holds open, is past the limits."""
    seen: set[int] = set()
    used = 0
    try:
        for count, status in enumerate(_held(folder, supervisor), start=1):
            if not status.st_ino or status.st_ino not in seen:  # hard links share their blocks
                seen.add(status.st_ino)
                used += system.bytes_on_disk(status)
            limits.check(_LABEL, count, used)
    except OSError as error:  # what cannot be measured could be of any size
        raise unreadable(_LABEL, error) from error


def _held(folder: Path, supervisor: int | None) -> Iterator[os.stat_result]:
    folders = [str(folder)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False)
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
    disk = folder.stat().st_dev
    for pid in system.descendants(supervisor) if supervisor else ():
        with suppress(OSError):
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(OSError):
                    if (status := descriptor.stat()).st_nlink == 0 and status.st_dev == disk:
                        yield status


_SECONDS_BETWEEN_LINES = 5.0
_PATROL_SECONDS = 0.1
_MEMORY = 4096 * MB
_PROCESSES = 256
_THREADS = 4096
_INSIDE = "/bot"


def run_tool(
    command: Sequence[str],
    folder: Path,
    confinement: Confinement,
    seconds: float,
    *,
    network: Mapping[str, str] | None,
    cap: Limits | None,
) -> None:
    """Runs the command in a folder that it may write to. Raises ArenaError if it fails.

    `network` holds the variables with which it reaches registries; None gives it no network.
    `cap` bounds the folder while it runs.
    """
    if "/" not in command[0] and not shutil.which(command[0], path=search_path()):
        raise ArenaError(
            f"The build needs the program {command[0]!r}, which this machine lacks",
            hint="install it, or correct the build command.",
        )
    settings = offline_settings() if network is None else dict(network)
    scratch = None if confinement.sandboxed else Path(tempfile.mkdtemp(prefix="arena-"))
    environment = settings | system.environment_for(scratch or Path("/tmp"))
    environment["PATH"] = search_path()
    argv = command
    if cap:  # one call can claim a file of any size, faster than a patrol would notice
        argv = system.with_file_limit(command, cap.megabytes * MB)
    if confinement.sandboxed:
        argv = sandboxed(
            argv,
            shown=[*python_runtime(), *_toolchains(command), *named_paths(settings)],
            hidden=confinement.hidden,
            mounts=["--bind", str(folder), _INSIDE, "--chdir", _INSIDE],
            network=network is not None,
            tmp_bytes=_MEMORY,
        )
    memory = max(_MEMORY, confinement.memory)
    child = Child(
        Command(
            argv, environment, folder, confinement.sandboxed, memory, _PROCESSES, _THREADS, scratch
        )
    )
    try:
        ended = _watch(child, seconds, folder, cap)
    finally:
        child.stop()
    if cap:
        check_disk_use(folder, None, cap)
    if ended is None or ended.code != 0:
        story = ended.story if ended else f"took more than {seconds:g} s"
        output = "\n".join([child.tail(), *line_end_hints(command, folder)])
        offline = ", which has no network," if network is None and confinement.sandboxed else ""
        raise ArenaError(f"The build{offline} {story}", hint="its output ends:", output=output)
    if confinement.sandboxed:
        _carry_links_out(folder)


def _watch(child: Child, seconds: float, folder: Path, cap: Limits | None) -> Exit | None:
    """Waits for a build, holds it to its cap, and tells of its last line at times."""
    began, told = monotonic(), 0.0
    while (ended := child.wait(_PATROL_SECONDS)) is None:
        if (waited := monotonic() - began) >= seconds:
            break
        if cap:
            check_disk_use(folder, child.pid, cap)
        if waited - told >= _SECONDS_BETWEEN_LINES:
            told, last = waited, "".join(child.tail().splitlines()[-1:])[:200]
            log.info("Still building, after %d s%s", waited, f": {last}" if last else ".")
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
