"""The files of one folder on their way to the file store, wherever they are read from."""

import errno
import os
import stat
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from arena.errors import ArenaError, HostError
from arena.submissions.listing import check_paths
from arena.text import decode_text

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class File:
    size: int
    chunks: Callable[[], Iterator[bytes]]
    """Reads it from the start. Trouble in reading is an ArenaError."""

    def text(self, label: str) -> str:
        """Reads a small text file. One chunk is already more than such a file may hold."""
        return decode_text(next(self.chunks(), b""), label)


@dataclass(frozen=True)
class Contents:
    """Paths are relative, with forward slashes. A folder exists only through what it holds."""

    files: Mapping[str, File]
    links: Mapping[str, str] = field(default_factory=dict)
    """Where each link leads, as a path from the top of the folder."""


@dataclass(frozen=True)
class Limits:
    files: int
    megabytes: int

    def check(self, label: str, files: int, size: int) -> None:
        if files > self.files:
            raise ArenaError(
                f"{label} holds over {self.files:,} files",
                hint="leave out what the bot does not need.",
            )
        if size > self.megabytes * MEGABYTE:
            raise ArenaError(
                f"{label} holds over {self.megabytes:,} MB",
                hint="leave out what the bot does not need.",
            )


def disk_file(path: Path) -> File:
    return File(path.stat().st_size, partial(_chunks, path))


def memory_file(text: str) -> File:
    data = text.encode()
    return File(len(data), lambda: iter([data]))


def read_folder(
    folder: Path, label: str, limits: Limits, leave_out: Callable[[Path], bool]
) -> Contents:
    """Lists a folder without following links, and stops as soon as it is past a limit."""
    top = Path(os.path.realpath(folder))
    files: dict[str, File] = {}
    links: dict[str, str] = {}
    size = 0
    try:
        for count, path in enumerate(walk(top, leave_out), start=1):
            name = path.relative_to(top).as_posix()
            mode = path.lstat().st_mode
            if stat.S_ISREG(mode):
                files[name] = disk_file(path)
                size += files[name].size
            elif stat.S_ISLNK(mode):
                target = Path(os.path.realpath(path))
                if not target.is_relative_to(top):
                    raise outside_link(label, name)
                links[name] = target.relative_to(top).as_posix()
            else:
                raise special_file(label, name)
            limits.check(label, count, size)
    except OSError as error:
        inside = os.path.relpath(error.filename or top, top)
        raise unreadable(f"{label}: {inside[:200]!r}", error) from error
    return Contents(files, links)


def require_storable(contents: Contents, label: str) -> None:
    try:
        check_paths(contents.files, contents.links)
    except ValueError as error:
        raise ArenaError(f"{label} cannot be stored, as {error}", hint="rename it.") from error


def walk(top: Path, leave_out: Callable[[Path], bool]) -> Iterator[Path]:
    """Everything below a folder that is not itself a folder. A link is never followed."""
    folders = [top]
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if leave_out(path := Path(entry.path)):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(path)
                else:
                    yield path


def outside_link(label: str, name: str) -> ArenaError:
    return ArenaError(
        f"{label} holds the link {name!r}, which leads outside the bot's folder",
        hint="put a copy of the file there instead.",
    )


def special_file(label: str, name: str) -> ArenaError:
    return ArenaError(
        f"{label} holds {name!r}, which is a pipe, socket or device", hint="remove it."
    )


def unreadable(path: Path | str, error: OSError) -> ArenaError:
    if error.errno in (errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOSPC):
        return HostError(f"{path} cannot be read ({error.strerror})", hint="see to this machine.")
    return ArenaError(
        f"{path} cannot be read ({error.strerror})", hint="check it and its permissions."
    )


def _chunks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while chunk := file.read(MEGABYTE):
                yield chunk
    except OSError as error:
        raise unreadable(path, error) from error


@dataclass(frozen=True)
class Spool:
    file: IO[bytes]

    def add(self, source: File) -> File:
        """Appends a copy, which can be read in any order."""
        try:
            start = self.file.tell()
            self.file.writelines(source.chunks())
            self.file.flush()
        except OSError as error:
            raise HostError(
                f"The temporary folder cannot be written ({error.strerror})",
                hint="free some space in it.",
            ) from error
        return File(self.file.tell() - start, partial(self._chunks, start, self.file.tell()))

    def _chunks(self, start: int, stop: int) -> Iterator[bytes]:
        for offset in range(start, stop, MEGABYTE):
            self.file.seek(offset)
            chunk = self.file.read(min(MEGABYTE, stop - offset))
            self.file.seek(0, os.SEEK_END)  # where `add` goes on
            yield chunk


@contextmanager
def open_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)
