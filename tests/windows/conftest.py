"""A kit, installed into a virtual environment of a Windows Python under Wine."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from tests.support.command import Command, still_running

PYTHON = "3.12"
# trio asks for the socket beneath any layered providers, with a call that Wine does not have.
FOR_WINE = """
import sys

if "arena" in sys.orig_argv:  # only the command itself runs trio
    from trio._core import _io_windows

    def own_handle(socket, which=None):
        return _io_windows._handle(socket if isinstance(socket, int) else socket.fileno())

    _io_windows._get_underlying_socket = own_handle
"""


@dataclass
class Windows(Command):
    """The command under Wine. What it prints to a pipe is in the code page 1252."""

    python: Path = Path()
    own_process: bool = True

    def __call__(self, *arguments, **more):
        done = super().__call__(*arguments, **more)
        assert "Traceback" not in done.stderr
        return done

    def _invocation(self, arguments):
        command = ["wine", self.python, "-m", "arena", *map(str, arguments)]
        return super()._invocation(()) | {"args": command, "encoding": "cp1252"}

    def processes(self):
        """Every Python that runs under this Wine."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("WINEPREFIX") == os.environ["WINEPREFIX"]
                found += [process] if ours and process.name() == "python.exe" else []
        return still_running(found)


def run(*command, **more):
    # Not into pipes, which Wine's services would keep open.
    subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL, **more)


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """The folder of a kit for Pig, with its .venv."""
    top = tmp_path_factory.mktemp("windows")
    # Two folders down, or it would take our own pyvenv.cfg for its own.
    base, kit = Path(sys.prefix, "windows", "python"), top / "Zoë's kit"
    if not (base / "python.exe").exists():
        conda = "--yes", "--quiet", "--platform=win-64", "--channel=conda-forge"
        run("micromamba", "create", *conda, "--prefix", base, f"python={PYTHON}")
    Command(top)("kit", kit, "--game", "pig", "--move-time", "5s")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WINEPREFIX", str(top / "wine"))
        patch.delenv("PYTHONIOENCODING", raising=False)  # tox sets it, but no student does
        patch.setenv("WINEDEBUG", "-all")
        patch.setenv("LC_ALL", "C.UTF-8")
        (top / "wine").mkdir()
        run("wineserver", "--persistent")
        try:
            run("wine", "winecfg", "-v", "win10")
            patch.setenv("WINEDLLOVERRIDES", "ucrtbase=n,b")  # numpy needs Microsoft's own
            venv = "-m", "venv", "--without-pip", ".venv"
            run("wine", base / "python.exe", *venv, cwd=kit, capture_output=True)
            packages = kit / ".venv/Lib/site-packages"
            target = "--python-platform=windows", f"--python-version={PYTHON}", "--target", packages
            wanted = "-r", "requirements.txt", "pytest"
            run("uv", "pip", "install", "--quiet", *target, *wanted, cwd=kit)
            (packages / "sitecustomize.py").write_text(FOR_WINE)
            yield kit
        finally:
            run("wineserver", "--kill")


@pytest.fixture
def windows(kit, tmp_path):
    """The command in a copy of the kit. When the test ends, no process may be left."""
    (folder := tmp_path / "Žofie má bota").mkdir()
    for name in "arena.toml", "bot.py":
        shutil.copy(kit / name, folder)
    yield (windows := Windows(folder, python=kit / ".venv/Scripts/python.exe"))
    assert not psutil.wait_procs(windows.processes(), timeout=30)[1]
