"""Finds the few folders that an interpreter or a compiler needs, wherever it is installed."""

import os
import shutil
import site
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from arena.engine.registry import game_entry_points
from arena.shipped import PACKAGE, shipped

# Never a whole prefix: it may be a project or ~/.local, with secrets beside the programs.
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "pkg", "pyvenv.cfg")
_VERSION_MANAGER_PARTS = ("shims", "versions", "version", "installs", "plugins")
# Where Debian puts engines. The PATH of root, and that of a service, lack them.
_GAME_FOLDERS = ("/usr/local/games", "/usr/games")


def search_path() -> str:
    """A bot's PATH. Its `python3` is the one that runs arena."""
    folders = [str(Path(sys.executable).parent), *os.get_exec_path()]
    folders += filter(os.path.isdir, _GAME_FOLDERS)
    return os.pathsep.join(dict.fromkeys(filter(os.path.isabs, folders)))


def python_path() -> list[Path]:
    """What this Python imports from that a fresh one with another home would not."""
    extra = [Path(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    if site.USER_SITE in sys.path:
        extra.append(Path(site.USER_SITE or ""))
    return [folder.absolute() for folder in extra]


def toolchain(program: str) -> list[Path]:
    """What a program on the PATH needs. A bot cannot name a path and so have it shown."""
    found = None if os.sep in program else shutil.which(program, path=search_path())
    return list(_installation(Path(found))) if found else []


@cache
def python_runtime() -> list[Path]:
    """This interpreter, arena with its house bots, its dependencies and the installed games."""
    paths = [*_installation(Path(sys.executable)), PACKAGE, shipped("bots")]
    for prefix in (sys.prefix, sys.base_prefix):
        paths += _parts(Path(prefix), _PARTS)
    for folder in map(Path, filter(os.path.isabs, sys.path)):
        if folder.name in ("site-packages", "dist-packages") or (folder / "grpc").is_dir():
            paths.append(folder)
    for entry in game_entry_points().values():
        # The package, never its parent: in an editable install that is somebody's checkout.
        if spec := find_spec(entry.module.partition(".")[0]):
            paths += map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))
    for folder in python_path():
        paths += [*folder.glob("*.dist-info"), *folder.glob("*.egg-info")]
    return paths


def _installation(program: Path) -> Iterator[Path]:
    """Follows the links from a program, as each may lead into another installation."""
    while True:
        folder = program.parent
        if folder.name == "bin":
            yield from _parts(folder.parent, _PARTS)
        elif folder.name == "shims":
            yield from _parts(folder.parent, _PARTS + _VERSION_MANAGER_PARTS)
        yield program
        if not program.is_symlink():
            return
        program = Path(os.path.normpath(folder / program.readlink()))


def _parts(prefix: Path, names: tuple[str, ...]) -> list[Path]:
    """Lists those folders of an installation that exist, but none of the organiser's own."""
    home = Path.home()
    if home == prefix and not (prefix / "pyvenv.cfg").exists():  # ~/bin and ~/lib
        return []
    parts = [prefix / name for name in names]
    return [part for part in parts if part.exists() and not home.is_relative_to(part)]
