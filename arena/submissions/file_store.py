"""Keeps folders under the hash of their contents, and identical files once.

The layout is a stored format:

    blobs/<hash>        a file or a listing, under its SHA-256
    folders/<digest>/   the files of that listing, as hard links to blobs or else as copies
    builds/<key>        the digest of the folder that a build left
    tmp/                work in progress; everything is made here and then renamed into place

Every file is read-only and executable, so that no mode need be recorded and a script from a zip
runs. Folders stay writable, so that their owner can remove them, and on Windows so do files.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.runtime.locks import locked
from arena.runtime.system import STORED_MODE
from arena.submissions.contents import Contents, File, disk_file, walk
from arena.submissions.listing import SHA256, Listing, folders_of, hash_of, hash_of_file
from arena.submissions.scratch import scratch_folder

_FOR_GIT = {".gitattributes": "* -text\n", ".gitignore": "!*\n/tmp/\n"}
"""If the results are committed, git must neither change line ends here nor skip files."""


@dataclass(frozen=True)
class FileStore:
    """Stored folders, which any number of processes may share. The first write makes the root."""

    root: Path

    def put(self, contents: Contents) -> str:
        """Stores a folder, or repairs its stored copy, and returns its digest."""
        with self.scratch() as scratch:
            hashes = {name: self._keep(file, scratch) for name, file in contents.files.items()}
        return self._lay_out(Listing(hashes, contents.links).encode())

    def folder(self, digest: str) -> Path:
        """Where the files lie. Puts back the links and modes that an archive has lost."""
        folder = self._path("folders", digest)
        # What cannot be put right here is for `verify` to report.
        with suppress(ArenaError, OSError):
            _restore_once(self, digest)
        return folder

    def has(self, digest: str) -> bool:
        return self._path("folders", digest).is_dir() and self.blob_path(digest).is_file()

    def verify(self, digest: str) -> None:
        """Raises if a file is missing, altered or added. Writes nothing."""
        listing = Listing.decode(self.listing(digest))
        if damage := _damage(self._path("folders", digest), listing):
            raise self._damaged(digest, damage)

    def listing(self, digest: str) -> bytes:
        """The description of a folder, whose hash is its digest."""
        if not self._has_blob(digest):
            raise self._damaged(digest, "its list of files is missing or altered")
        return self.blob_path(digest).read_bytes()

    def missing_blobs(self, listing: bytes) -> list[str]:
        """The hashes of the files that this file store lacks, or holds damaged."""
        wanted = set(Listing.decode(listing).files.values())
        return sorted(blob for blob in wanted if not self._has_blob(blob))

    def blob_path(self, blob: str) -> Path:
        return self._path("blobs", blob)

    def add_blob(self, data: bytes) -> str:
        with self.scratch() as scratch:
            return self._keep(File(len(data), lambda: iter([data])), scratch)

    def assemble(self, listing: bytes) -> str:
        """Makes or repairs a folder from blobs that are here already, and returns its digest."""
        if missing := self.missing_blobs(listing):
            raise self._damaged(hash_of([listing]), f"{len(missing)} of its files are missing")
        return self._lay_out(listing)

    def recall_build(self, key: str) -> str | None:
        """What an earlier build left, repaired if need be. None if it must be built."""
        try:
            digest = self._path("builds", key).read_text("ascii").strip()
            return self.assemble(self.listing(digest))
        except HostError:
            raise
        except (ArenaError, OSError, ValueError):
            return None

    def remember_build(self, key: str, digest: str) -> None:
        with self.scratch() as scratch:
            (scratch / key).write_text(digest, "ascii")
            _move(scratch / key, self._path("builds", key))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the file store's disk. Trouble in writing is the host's."""
        try:
            with scratch_folder(self.root.absolute() / "tmp") as folder:
                yield folder
        except OSError as error:
            raise HostError(
                f"A bot's files cannot be written to {self.root} ({error.strerror})",
                hint="check the free space and the permissions there.",
            ) from error

    def _path(self, kind: str, name: str) -> Path:
        if not SHA256.fullmatch(name):
            raise ArenaError(
                f"{name!r} is not the hash of a stored file", hint="submit the bot again."
            )
        return self.root.joinpath(kind, name).absolute()

    def _has_blob(self, blob: str) -> bool:
        return hash_of_file(self.blob_path(blob)) == blob

    def _keep(self, file: File, scratch: Path) -> str:
        if self._has_blob(blob := hash_of(file.chunks())):
            return blob
        with (scratch / "blob").open("wb") as copy:
            copy.writelines(file.chunks())
        (scratch / "blob").chmod(STORED_MODE)
        if hash_of_file(scratch / "blob") != blob:
            raise ArenaError(
                "A bot's file changed while it was being stored", hint="submit it again."
            )
        _move(scratch / "blob", self.blob_path(blob))
        return blob

    def _lay_out(self, data: bytes) -> str:
        listing = Listing.decode(data)
        digest = self.add_blob(data)
        folder = self._path("folders", digest)
        with self.scratch() as scratch, locked(self.root):
            if folder.is_dir() and not _damage(folder, listing):
                return digest
            fresh = scratch / "fresh"
            for name in ("", *sorted(folders_of([*listing.files, *listing.links]))):
                (fresh / name).mkdir()
            for name, blob in listing.files.items():
                _link_or_copy(self.blob_path(blob), fresh / name)
            for name in listing.links:
                (fresh / name).symlink_to(listing.link_text(name))
            with suppress(FileNotFoundError):
                folder.rename(scratch / "damaged")
            _move(fresh, folder)
            for name, text in _FOR_GIT.items():
                if not (self.root / name).exists():
                    (scratch / name).write_bytes(text.encode())
                    _move(scratch / name, self.root / name)
        return digest

    def _damaged(self, digest: str, damage: str) -> ArenaError:
        return ArenaError(
            f"The stored copy in {self.root / 'folders' / digest} is damaged ({damage})",
            hint="submit the same files again to repair it.",
        )


def _damage(folder: Path, listing: Listing) -> str | None:
    """The first difference that matters between a folder and its listing."""
    for name, blob in listing.files.items():
        path = folder / name
        if hash_of_file(path) != blob:
            if os.path.lexists(path):
                return f"{name!r} was altered"
            if not _comes_and_goes(name):
                return f"{name!r} is missing"
    # Archives drop a link or put a copy in its place, and `FileStore.folder` puts it back.
    links = {folder / name for name in listing.links}
    try:
        for path in walk(folder, links.__contains__) if folder.is_dir() else ():
            name = str(path).removeprefix(f"{folder}{os.sep}").replace(os.sep, "/")
            if name not in listing.files and not _comes_and_goes(name):
                return f"{name!r} was added"
    except OSError as error:
        return f"a folder cannot be read: {error.strerror}"
    return None


def _comes_and_goes(name: str) -> bool:
    """Whether it is a file that Python or a file browser adds unasked, and git commonly drops."""
    *folders, file = name.split("/")
    return file == ".DS_Store" or (folders[-1:] == ["__pycache__"] and file.endswith(".pyc"))


@lru_cache(maxsize=1024)
def _restore_once(file_store: FileStore, digest: str) -> None:
    listing = Listing.decode(file_store.listing(digest))
    folder = file_store._path("folders", digest)
    folder.mkdir(parents=True, exist_ok=True)
    for name in listing.files:
        with suppress(FileNotFoundError):
            mode = (folder / name).lstat().st_mode
            if stat.S_ISREG(mode) and not mode & stat.S_IXUSR:
                (folder / name).chmod(STORED_MODE)
    for name in listing.links:
        link, text = folder / name, listing.link_text(name)
        if not link.is_symlink() or link.readlink() != Path(text):
            with file_store.scratch() as scratch, locked(file_store.root):
                if link.is_dir() and not link.is_symlink():
                    link.rename(scratch / "copy")
                (scratch / "link").symlink_to(text)
                _move(scratch / "link", link)


def _move(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.replace(destination)


def _link_or_copy(blob: Path, destination: Path) -> None:
    try:
        destination.hardlink_to(blob)
    except OSError:
        shutil.copy(blob, destination)


@dataclass(frozen=True)
class Overlay(FileStore):
    """It finds the builds of the store behind it, and adds to that one only when told to."""

    behind: FileStore

    def folder(self, digest: str) -> Path:
        return super().folder(digest) if self.has(digest) else self.behind.folder(digest)

    def recall_build(self, key: str) -> str | None:
        return super().recall_build(key) or self.behind.recall_build(key)

    def keep(self, digest: str) -> None:
        """Copies a folder, and every build that was made here, into the store behind."""
        self._copy(digest)
        for record in self.root.glob("builds/*"):
            self._copy(built := record.read_text("ascii"))
            self.behind.remember_build(record.name, built)

    def _copy(self, digest: str) -> None:
        listing = Listing.decode(self.listing(digest))
        files = {name: disk_file(self.blob_path(blob)) for name, blob in listing.files.items()}
        self.behind.put(Contents(files, listing.links))
