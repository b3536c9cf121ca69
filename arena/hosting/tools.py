"""Runs a build step. It is a stranger's code too, but it may reach the network."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.errors import ArenaError
from arena.hosting.child import Child, Command
from arena.hosting.confinement import MB, Confinement
from arena.hosting.sandbox import sandboxed
from arena.hosting.toolchains import python_runtime, search_path, toolchain

_MEMORY = 4096 * MB
_PROCESSES = 256
_THREADS = 4096
_SETTINGS = ("PIP_", "NPM_CONFIG_", "SSL_CERT_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_SETTINGS_TOO = ("NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "LD_LIBRARY_PATH")


def run_tool(
    command: Sequence[str], folder: Path, confinement: Confinement, seconds: float
) -> None:
    """Runs the command in a folder that it may write to. Raises ArenaError if it fails."""
    settings = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(_SETTINGS + _SETTINGS_TOO)
    }
    scratch = None if confinement.sandboxed else Path(tempfile.mkdtemp(prefix="arena-"))
    home = str(scratch or "/tmp")
    environment = settings | {"PATH": search_path(), "HOME": home, "TMPDIR": home}
    environment["LANG"] = "C.UTF-8"
    argv = command
    if confinement.sandboxed:
        named = [Path(word) for value in settings.values() for word in value.split()]
        argv = sandboxed(
            command,
            shown=[
                *python_runtime(),
                *toolchain(command[0]),
                *(path for path in named if path.is_absolute() and path.exists()),
            ],
            hidden=confinement.hidden,
            mounts=["--bind", str(folder), "/bot", "--chdir", "/bot"],
            network=True,
            tmp_bytes=_MEMORY,
        )
    memory = max(_MEMORY, confinement.memory)
    child = Child(
        Command(
            argv, environment, folder, confinement.sandboxed, memory, _PROCESSES, _THREADS, scratch
        )
    )
    try:
        ended = child.wait(seconds)
    finally:
        child.stop()
    if ended is None or ended.code != 0:
        story = ended.story if ended else f"took more than {seconds:g} s"
        raise ArenaError(f"The build {story}; its output ends:\n{child.tail()}")
