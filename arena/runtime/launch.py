"""Starts a stored bot, with or without the sandbox, and finds its socket."""

import os
import stat
import sys
from pathlib import Path

from arena.runtime import system
from arena.runtime.child import Child
from arena.runtime.command import Command, Pipes
from arena.runtime.confinement import MB, TMP_BYTES, Confinement
from arena.runtime.program import Folders, Program
from arena.runtime.sandbox import missing_options, sandboxed
from arena.runtime.toolchains import python_path, python_runtime, search_path, toolchain

_MOST_CORES = 4
"""That Python reports. A pool with a process for each real one could break the limits."""
_ENVIRONMENT = {
    "USER": "bot",
    "LOGNAME": "bot",
    "TERM": "dumb",
    "NO_COLOR": "1",
    "GRPC_VERBOSITY": "ERROR",
    "GRPC_ENABLE_FORK_SUPPORT": "0",  # a forked helper never speaks gRPC, and must not wait for it
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",  # or the order of a set would differ from run to run
    "PYTHONUNBUFFERED": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMEXPR_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


class Launch:
    """A bot's process from the moment that it is started."""

    def __init__(
        self,
        program: Program,
        folders: Folders,
        confinement: Confinement,
        pipes: Pipes | None = None,
        console: int | None = None,
    ) -> None:
        """A bot that reads text has `pipes`. Its errors go to `console`, or else are recorded."""
        granted = program.grant.environment() if program.grant else {}
        folder = folders.folder(program.files)
        packages = folders.folder(program.packages) if program.packages else None
        scratch = None if confinement.sandboxed else system.temporary_folder()
        home = scratch or Path("/tmp")
        self._address = system.new_address(home)
        self._sandboxed = confinement.sandboxed
        self._handle: int | None = None

        manifest, argv = program.manifest, bot_command(program)
        if scratch:
            system.mirror(folder, scratch / "bot")
            folder = scratch / "bot"
        else:
            mounts = ["--ro-bind", str(folder), "/bot", "--chdir", "/bot"]
            if packages:
                mounts += ["--ro-bind", str(packages), "/packages"]
                packages = Path("/packages")
            shown = [*python_runtime(), *toolchain((manifest.command or argv)[0])]
            argv = sandboxed(
                argv,
                shown=shown,
                hidden=confinement.hidden,
                mounts=mounts,
                network=bool(program.grant),
            )
        environment = granted | _environment(home, packages, manifest.script is not None)
        environment |= _limits_for_runtimes(confinement.memory)
        if manifest.protocol == "grpc":
            environment["ARENA_ADDRESS"] = self._address
        self.child = Child(
            Command(
                argv,
                environment,
                folder,
                not scratch,
                confinement.memory,
                scratch=scratch,
                pipes=pipes,
                tmp=TMP_BYTES if not scratch and "--size" in missing_options() else 0,
                terminal=not manifest.script,
                record_errors=manifest.protocol != "grpc",
                errors=console,
            )
        )

    def address(self) -> str | None:
        """Where the referee can connect, or None while the bot has made no socket."""
        if sys.platform != "linux" or not self._sandboxed:
            return self._address if system.is_listening(self._address) else None
        # The socket lies in the sandbox's own /tmp, so a bot needs no folder of the host to write
        # to. It is opened without following links, which could lead to the host's sockets.
        inside = list(system.descendants(self.child.pid))[1:3]
        if inside[1:]:  # the sandbox has its own session by now, and the start must give way too
            system.pass_on_niceness(inside[1])
        socket = self._address.removeprefix("unix:")
        try:
            handle = os.open(f"/proc/{inside[0]}/root{socket}", os.O_PATH | os.O_NOFOLLOW)
        except (IndexError, FileNotFoundError, ProcessLookupError, PermissionError):
            return None
        if not stat.S_ISSOCK(os.fstat(handle).st_mode):
            os.close(handle)
            return None
        self._handle = handle
        return f"unix:/proc/self/fd/{handle}"

    def stop(self) -> None:
        self.child.stop()
        if self._handle is not None:
            os.close(self._handle)
            self._handle = None


def bot_command(program: Program) -> list[str]:
    """What runs in the bot's folder."""
    if script := program.manifest.script:
        return [sys.executable, "-P", "-m", "arena.quick_start", "arena.sdk.__main__", script]
    return list(program.manifest.command or ())


def _environment(home: Path, packages: Path | None, uses_sdk: bool) -> dict[str, str]:
    environment = _ENVIRONMENT | system.environment_for(home) | {"PATH": search_path()}
    imports = python_path()
    if packages and uses_sdk:
        environment["ARENA_PACKAGES"] = str(packages)  # the SDK's own imports come first
    elif packages:
        imports.insert(0, packages)
    if imports:
        environment["PYTHONPATH"] = os.pathsep.join(map(str, imports))
    if libraries := os.environ.get("LD_LIBRARY_PATH"):
        environment["LD_LIBRARY_PATH"] = libraries
    return environment


def _limits_for_runtimes(memory: int) -> dict[str, str]:
    """Tells runtimes the limits, as they would size their heaps and pools for the whole machine."""
    heap = memory * 6 // 10
    return {
        "ARENA_MEMORY": str(memory),
        "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={memory} -XX:MaxRAMPercentage=60",
        "NODE_OPTIONS": f"--max-old-space-size={heap // MB}",
        "GOMEMLIMIT": str(heap),
        "DOTNET_GCHeapHardLimit": f"{heap:x}",
        "PYTHON_CPU_COUNT": str(min(os.cpu_count() or 1, _MOST_CORES)),
    }
