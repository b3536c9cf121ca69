"""Reads a zip as the folder that it was made from. Nothing is unpacked here."""

import io
import posixpath
import re
import stat
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from arena.errors import ArenaError
from arena.submissions.contents import (
    MEGABYTE,
    Contents,
    File,
    Limits,
    outside_link,
    special_file,
    unreadable,
)
from arena.submissions.kinds import is_ignored
from arena.submissions.listing import LONGEST_PATH, folders_of

T = TypeVar("T")

_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
_LARGEST_INDEX = 16 * MEGABYTE
"""Room for some 100,000 entries, as in a zip with a virtual environment to leave out."""
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)


class _ZipOnDisk(io.FileIO):
    """A file that refuses a huge read, which is how ZipFile would begin to parse a huge index."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _LARGEST_INDEX:
            raise ArenaError(
                f"{self.name} lists far too many files", hint="zip only the bot itself."
            )
        return super().read(size)


@contextmanager
def open_zip(path: Path, copy: IO[bytes] | None = None) -> Iterator[ZipFile]:
    """Opens a zip. One that is no file on disk is read from its `copy`, and `path` names it."""
    try:
        file = _ZipOnDisk(copy.fileno(), closefd=False) if copy else _ZipOnDisk(str(path))
    except OSError as error:
        raise unreadable(path, error) from error
    with file:
        file.name = str(path)
        try:
            archive = ZipFile(file)
        except _DAMAGE as error:
            raise _damaged(str(path)) from error
        with archive:
            yield archive


def read_zip(
    archive: ZipFile, label: str, limits: Limits, *, built: bool, only: list[ZipInfo] | None = None
) -> Contents:
    """Lists a zip's files. Limits go by its declared sizes, as ZipFile never gives more."""

    def read(name: str, info: ZipInfo) -> File | str:
        _check_readable(info, label)
        file = File(info.file_size, partial(_chunks, archive, info, label))
        match stat.S_IFMT(info.external_attr >> 16):
            case 0 | stat.S_IFREG:
                return file
            case stat.S_IFLNK if file.size > LONGEST_PATH:
                raise _damaged(label)
            case stat.S_IFLNK:
                return link_target(name, b"".join(file.chunks()).decode(errors="replace"), label)
        raise special_file(label, name)

    members = [(member_path(name_in_zip(i), label), i) for i in only or archive.infolist()]
    members = [(name, info) for name, info in members if name and not _is_folder(info)]
    return list_members(members, read, label, limits, built=built)


def list_members(
    members: Sequence[tuple[str, T]],
    read: Callable[[str, T], File | str],
    label: str,
    limits: Limits,
    *,
    built: bool,
) -> Contents:
    """Lists what is kept of any archive. `read` gives a member as a file, or as a link's target."""
    is_left_out = _ignored_among({name for name, _ in members}, built)
    files: dict[str, File] = {}
    links: dict[str, str] = {}
    size = 0
    for name, member in members:
        if is_left_out(name):
            continue
        if name in files or name in links:
            raise ArenaError(f"{label} holds {name!r} twice", hint="pack it again.")
        if isinstance(found := read(name, member), File):
            files[name] = found
            size += found.size
        else:
            links[name] = found
        limits.check(label, len(files) + len(links), size)
    return Contents(files, links)


def name_in_zip(info: ZipInfo) -> str:
    if not info.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def member_path(name: str, label: str) -> str:
    """Gives a member's name as a plain path, and refuses one that leads outside."""
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or re.match(r"[/\\].|[A-Za-z]:[/\\]", name):
        raise ArenaError(
            f"{label} holds {name!r}, which lies outside the bot's folder",
            hint="pack only that folder.",
        )
    if len(name) > LONGEST_PATH:
        raise ArenaError(
            f"{label} holds the path {name[:40]!r}..., which is too long", hint="shorten it."
        )
    return "/".join(part for part in parts if part not in ("", "."))


def _is_folder(info: ZipInfo) -> bool:
    return info.filename.endswith(("/", "\\")) or stat.S_ISDIR(info.external_attr >> 16)


def _ignored_among(names: set[str], built: bool) -> Callable[[str], bool]:
    folders = folders_of(names)
    paths = names | folders
    left_out: set[str] = set()

    def is_left_out(path: str) -> bool:
        parent, _, name = path.rpartition("/")
        return parent in left_out or is_ignored(name, lambda x: f"{path}/{x}" in paths, built=built)

    for folder in sorted(folders):
        if is_left_out(folder):
            left_out.add(folder)
    return is_left_out


def _check_readable(info: ZipInfo, label: str) -> None:
    if info.flag_bits & _ENCRYPTED:
        raise ArenaError(f"{label} has a password", hint="make the zip again without one.")
    # ZipFile unpacks the other methods with no bound on memory.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ArenaError(
            f"{label} uses an unusual compression", hint="make the zip again with Deflate."
        )


def link_target(name: str, text: str, label: str) -> str:
    """Gives where a link leads, as a path from the top of the archive."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(name), text))
    if target.split("/")[0] in ("", ".."):
        raise outside_link(label, name)
    return target


def _chunks(archive: ZipFile, info: ZipInfo, label: str) -> Iterator[bytes]:
    try:
        with archive.open(info) as file:
            while chunk := file.read(MEGABYTE):
                yield chunk
    except _DAMAGE as error:
        raise _damaged(label) from error


def _damaged(label: str) -> ArenaError:
    return ArenaError(f"{label} is damaged or is no zip file", hint="make the zip again.")
