"""Reads a tar, plain or gzipped, as the folder that it was made from."""

import tarfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from gzip import GzipFile
from tarfile import TarInfo
from typing import IO, cast

from arena.errors import ArenaError
from arena.submissions.archive import link_target, list_members, member_path
from arena.submissions.contents import (
    MEGABYTE,
    Contents,
    File,
    Limits,
    Spool,
    open_spool,
    special_file,
)

WHOLE_TAR = Limits(files=100_000, megabytes=2_000)
"""With what is left out. A tar has no index, so all of it is read in order to list it."""
_LARGEST_HEADER = 32 * 1024
_ALL_HEADERS = 160 * MEGABYTE
_MOST_GLOBAL_FIELDS = 32
_GZIP = b"\x1f\x8b"
_DAMAGE = (tarfile.TarError, zlib.error, EOFError, ValueError, IndexError, RecursionError, OSError)


class _Guarded:
    """The unpacked stream. It refuses the huge reads and seeks that a header can ask of tarfile."""

    def __init__(self, stream: IO[bytes], label: str) -> None:
        self._stream, self._label = stream, label
        self.tell = stream.tell
        self.listing = True
        self._headers = 0

    def read(self, size: int) -> bytes:
        self._headers += size
        if self.listing and not (0 <= size <= _LARGEST_HEADER and self._headers <= _ALL_HEADERS):
            raise tarfile.ReadError
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        if self.listing and position < self.tell() - tarfile.BLOCKSIZE:
            raise tarfile.ReadError
        WHOLE_TAR.check(self._label, 0, position)
        return self._stream.seek(position)


class Tar:
    """An open tar. Only the files that are kept are unpacked, once the limits have been checked."""

    def __init__(self, stream: IO[bytes], label: str, spool: Spool) -> None:
        self._label, self._spool = label, spool
        self._members: list[tuple[str, TarInfo]] = []
        self._unpacked: dict[str, File] = {}
        guarded = _Guarded(stream, label)
        with self._reading():
            self._tar = tarfile.TarFile(fileobj=cast("IO[bytes]", guarded), encoding="utf-8")
            for count, member in enumerate(self._tar, start=1):
                WHOLE_TAR.check(label, count, member.size)
                if member.size < 0 or len(self._tar.pax_headers) > _MOST_GLOBAL_FIELDS:
                    raise tarfile.ReadError
                if (name := member_path(member.name, label)) and not member.isdir():
                    self._members.append((name, member))
            self._require_whole(stream)
        guarded.listing = False

    def read(self, limits: Limits, *, built: bool) -> Contents:
        """Lists its files as `read_zip` does."""
        listed = list_members(self._members, self._read, self._label, limits, built=built)
        # In one pass, as going back in a gzipped stream means beginning again.
        for name, file in listed.files.items():
            if name not in self._unpacked:
                self._unpacked[name] = self._spool.add(file)
        return Contents({name: self._unpacked[name] for name in listed.files}, listed.links)

    def _require_whole(self, stream: IO[bytes]) -> None:
        """Reads to the end: tarfile stops in silence at a bad header, and the checksum is last."""
        if stream.tell() != self._tar.offset + tarfile.BLOCKSIZE:
            raise tarfile.ReadError
        while padding := stream.read(MEGABYTE):
            WHOLE_TAR.check(self._label, 0, stream.tell())
            if padding.strip(b"\0"):
                raise tarfile.ReadError

    def _read(self, name: str, member: TarInfo) -> File | str:
        if member.isreg():
            return File(member.size, partial(self._chunks, member))
        if member.issym():
            return link_target(name, member.linkname, self._label)
        if member.islnk():
            return member_path(member.linkname, self._label)
        raise special_file(self._label, name)

    def _chunks(self, member: TarInfo) -> Iterator[bytes]:
        with self._reading():
            file = self._tar.extractfile(member)
            while file and (chunk := file.read(MEGABYTE)):
                yield chunk

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise ArenaError(
                f"{self._label} is damaged or is no tar file",
                hint="pack it again, as a .tar.gz or a zip.",
            ) from error


@contextmanager
def open_tar(file: IO[bytes], label: str) -> Iterator[Tar]:
    with ExitStack() as stack:
        # By its first bytes, as a browser may unpack a download and keep its name.
        gzipped = file.read(len(_GZIP)) == _GZIP
        file.seek(0)
        stream = stack.enter_context(GzipFile(fileobj=file, mode="rb")) if gzipped else file
        yield Tar(cast("IO[bytes]", stream), label, stack.enter_context(open_spool()))
