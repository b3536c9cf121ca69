"""A bot as it is stored: what to run, and the folders on the shelf that it needs."""

from dataclasses import dataclass

from arena.hosting.submission.manifest import Manifest


@dataclass(frozen=True)
class Program:
    manifest: Manifest
    source: str
    """The digest of the files as submitted, which is what makes a version."""
    files: str
    """The digest of the folder to run in: what the build left, or else the source."""
    packages: str | None
    """The digest of the folder of Python requirements, for the bot's import path."""
