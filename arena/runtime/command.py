"""What arena asks a system to run, and what it learns of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.runtime.confinement import MOST_PROCESSES, MOST_THREADS

Pipes = tuple[int, int]
"""Descriptors for a command's input and output. Without them it reads nothing, and is recorded."""


@dataclass(frozen=True)
class Command:
    """All that it takes to start something. Only Linux holds it to the limits."""

    argv: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    sandboxed: bool
    memory: int
    processes: int = MOST_PROCESSES
    threads: int = MOST_THREADS
    scratch: Path | None = None
    """A folder to remove when the command ends."""
    pipes: Pipes | None = None
    tmp: int = 0
    """The most that the sandbox's /tmp may hold, where the sandbox cannot see to that itself."""
    terminal: bool = False
    """Whether it prints to a terminal, so that C's stdio does not hold its lines back."""
    record_errors: bool = False
    """Whether its standard error is recorded even with `pipes`, and so stays out of them."""
    errors: int | None = None
    """A descriptor for its standard error, with `pipes`, in place of either."""


@dataclass(frozen=True)
class Exit:
    """Why a command ended."""

    code: int | None
    """None if it was ended for breaking a limit."""
    story: str
    """Such as "exited with code 3"."""


@dataclass(frozen=True)
class Usage:
    """What happened between two readings of a bot's processes, in seconds."""

    ran: float = 0.0
    waited: float = 0.0
    """For a core. A wait is reported only once it is over."""
    ready: bool = False
    """Some thread wants a core now."""
    starved: bool = False
    """Some thread wants a core, and has had none since the last reading."""
