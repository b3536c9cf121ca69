"""Tells the host's trouble from a bot's fault."""

import contextlib
import os
import tempfile

from arena.errors import HostError
from arena.runtime.sandbox import sandbox_problem

_SPARE_DESCRIPTORS = 32


def require_descriptors() -> None:
    """Raises HostError if few are left, which gRPC would report as a lost connection."""
    try:
        with contextlib.ExitStack() as opened:
            for _ in range(_SPARE_DESCRIPTORS):
                opened.callback(os.close, os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        raise HostError(
            f"This machine has no file descriptors left ({error.strerror})",
            hint="raise the limit with `ulimit -n`.",
        ) from error


def require_room_to_start(sandboxed: bool) -> None:
    """Raises HostError if no bot at all could start now."""
    if sandboxed:
        if problem := sandbox_problem():
            raise HostError(f"The sandbox no longer starts, as {problem}.")
        return
    try:
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(bytes(4096))
    except OSError as error:
        raise HostError(
            f"The temporary folder cannot be written ({error.strerror})",
            hint="free some space in it.",
        ) from error
