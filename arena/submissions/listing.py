"""The description of one stored folder. Its SHA-256 is the folder's digest.

This is a stored format: JSON with sorted keys, no spaces and only ASCII, such as
`{"files":{"bot.py":"<SHA-256>"},"links":{"bin/bot":"bot.py"}}`. It holds no times, owners or modes,
so the same files have the same digest wherever they come from.
"""

import json
import os
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from arena.errors import ArenaError

SHA256 = re.compile(r"[0-9a-f]{64}")
LONGEST_PART = 255
LONGEST_PATH = 800
"""In bytes. macOS allows 1,024, and the file store's own path comes on top."""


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
                f"The list of a bot's files is not valid ({error}); submit the bot again."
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
