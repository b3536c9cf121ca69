"""The description of one stored folder. Its SHA-256 is the folder's digest.

This is a stored format: JSON with sorted keys, no spaces and only ASCII, such as
`{"files":{"bot.py":"<SHA-256>"},"links":{"bin/bot":"bot.py"}}`. It holds no times, owners or modes,
so the same files have the same digest wherever they come from.
"""

import hashlib
import json
import os
import posixpath
import re
import stat
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from arena.errors import ArenaError, HostError

_MOST_REMEMBERED = 100_000
_remembered: dict[tuple[int, ...], str] = {}
"""Fifty versions share one file of weights, which is read once for as long as it is unchanged."""

SHA256 = re.compile(r"[0-9a-f]{64}")
LONGEST_PART = 255
LONGEST_PATH = 800
"""In bytes. macOS allows 1,024, and the file store's own path comes on top."""


def hash_of(chunks: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    for chunk in chunks:
        hasher.update(chunk)
    return hasher.hexdigest()


def hash_of_file(path: Path) -> str | None:
    """Hashes a file, or gives None if no ordinary one can be read there."""
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            return None
        changed = max(status.st_ctime_ns, status.st_mtime_ns)  # Windows' ctime is the creation
        identity = (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns, changed)
        if identity in _remembered:
            return _remembered[identity]
        # File times are coarse, so a file that has just changed could change again unnoticed.
        settled = time.time() - changed / 1e9 > 2
        with path.open("rb") as file:
            blob = hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    except OSError as error:
        raise HostError(
            f"{path} cannot be read ({error.strerror})", hint="check this machine."
        ) from error
    if settled and len(_remembered) < _MOST_REMEMBERED:
        _remembered[identity] = blob
    return blob


@dataclass(frozen=True)
class Listing:
    files: Mapping[str, str]
    """The hash of each file, by path."""
    links: Mapping[str, str]
    """Where each link leads, as a path from the top of the folder."""

    def encode(self) -> bytes:
        fields = {"files": dict(self.files), "links": dict(self.links)}
        return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Refuses a listing that would write or lead outside its folder."""
        try:
            listing = cls(**json.loads(data))
            check_paths(listing.files, listing.links)
            if not all(SHA256.fullmatch(blob) for blob in listing.files.values()):
                raise ValueError("a file has no valid hash")
        except (ValueError, TypeError, AttributeError) as error:
            raise ArenaError(
                f"The list of a bot's files is not valid ({error})", hint="submit the bot again."
            ) from error
        return listing

    def link_text(self, name: str) -> str:
        """What the link holds on disk: a path from the link's own folder."""
        return posixpath.relpath(f"/{self.links[name]}", posixpath.dirname(f"/{name}"))


def check_paths(files: Collection[str], links: Mapping[str, str]) -> None:
    """Raises ValueError, with the reason, unless these can be laid out inside one folder."""
    names = {*files, *links}
    if len(names) < len(files) + len(links):
        raise ValueError("one path is both a file and a link")
    for name in (*names, *(target for target in links.values() if target != ".")):
        encoded = os.fsencode(name)
        parts = encoded.split(b"/")
        if b"\0" in encoded or {b"", b".", b".."} & set(parts):
            raise ValueError(f"{name!r} is no plain path inside the folder")
        if len(encoded) > LONGEST_PATH or max(map(len, parts)) > LONGEST_PART:
            raise ValueError(f"the path {name[:40]!r}... is too long")
    if both := names & folders_of(names):
        raise ValueError(f"{min(both)!r} is both a file and a folder")


def folders_of(names: Collection[str]) -> set[str]:
    """Every folder on the way to these paths."""
    folders: set[str] = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in folders:
            folders.add(name)
    return folders
