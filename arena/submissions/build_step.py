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

from arena.errors import ArenaError, HostError
from arena.runtime import system
from arena.runtime.child import Child
from arena.runtime.command import Command, Exit
from arena.runtime.confinement import MB, Confinement
from arena.runtime.hints import line_end_hints
from arena.runtime.sandbox import sandboxed
from arena.runtime.toolchains import python_runtime, search_path, toolchain
from arena.submissions.contents import Limits, unreadable, walk
from arena.submissions.package_settings import named_paths, offline_settings

log = logging.getLogger(__name__)

_LABEL = "While it is built, the bot's folder"
_NEARLY_FULL = 16 * MB
_NO_SPACE = re.compile(r"No space left on device|Disk quota exceeded|ENOSPC")

_SECONDS_BETWEEN_LINES = 5.0
_PATROL_SECONDS = 0.1
_MEMORY = 4096 * MB
_PROCESSES = 256
_THREADS = 4096
_INSIDE = "/bot"


class BuildError(ArenaError):
    """A build step has failed."""

    code: int | None = None
    """Its exit code. None if it was stopped."""


def check_disk_use(folder: Path, supervisor: int | None, limits: Limits, in_tmp: int = 0) -> None:
    """Raises if the folder is past the limits, with `in_tmp` bytes and any deleted open files."""
    label = f"{_LABEL}, with /tmp and /dev/shm," if in_tmp > MB else _LABEL
    seen: set[int] = set()
    used = in_tmp
    try:
        for count, status in enumerate(_held(folder, supervisor), start=1):
            if not status.st_ino or status.st_ino not in seen:  # hard links share their blocks
                seen.add(status.st_ino)
                used += system.bytes_on_disk(status)
            limits.check(label, count, used)
        limits.check(label, 0, used)
    except OSError as error:  # what cannot be measured could be of any size
        raise unreadable(_LABEL, error) from error


def _bytes_in_tmp(supervisor: int) -> int:
    """Measures a sandbox's own /tmp and /dev/shm, through the command that runs in it."""
    with suppress(OSError, IndexError):  # it has not started yet, or has ended
        command = list(system.descendants(supervisor))[2]  # after bubblewrap's two processes
        folders = (f"/proc/{command}/root/{name}" for name in ("tmp", "dev/shm"))
        return sum(shutil.disk_usage(each).used for each in folders)
    return 0


def _require_room(folder: Path, output: str, cap: Limits | None) -> None:
    """Raises HostError if a build may have failed because the disk is full.

    A compiler deletes what it could not finish, so its complaint counts too, unless the disk has
    all the room that a build may use.
    """
    free = shutil.disk_usage(folder).free
    if free < _NEARLY_FULL or (cap and free < cap.megabytes * MB and _NO_SPACE.search(output)):
        raise HostError(
            f"A build failed with only {free // MB} MB free for {folder.parent}, "
            "so no bot is blamed",
            hint="free some space there.",
        )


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
            tmp_bytes=min(_MEMORY, (cap.megabytes + 1) * MB) if cap else _MEMORY,
        )
    memory = max(_MEMORY, confinement.memory)
    child = Child(
        Command(
            argv, environment, folder, confinement.sandboxed, memory, _PROCESSES, _THREADS, scratch
        )
    )
    try:
        ended = _watch(child, seconds, folder, cap, confinement.sandboxed)
    finally:
        child.stop()
    if cap:
        check_disk_use(folder, None, cap)
    if ended is None or ended.code != 0:
        story = ended.story if ended else f"took more than {seconds:g} s"
        output = "\n".join([child.tail(), *line_end_hints(command, folder)])
        offline = ", which has no network," if network is None and confinement.sandboxed else ""
        _require_room(folder, output, cap)
        error = BuildError(f"The build{offline} {story}", hint="its output ends:", output=output)
        error.code = ended.code if ended else None
        raise error
    if confinement.sandboxed:
        _carry_links_out(folder)


def _watch(
    child: Child, seconds: float, folder: Path, cap: Limits | None, in_sandbox: bool
) -> Exit | None:
    """Waits for a build, holds it to its cap, and logs its last line now and then."""
    began, told = monotonic(), 0.0
    while (ended := child.wait(_PATROL_SECONDS)) is None:
        if (waited := monotonic() - began) >= seconds:
            break
        if cap:
            check_disk_use(folder, child.pid, cap, _bytes_in_tmp(child.pid) if in_sandbox else 0)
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
