"""Turns a submission into a program: stores its files, installs its requirements, builds it.

Each result is kept in the file store, so nothing is built twice, and nothing on a bot's clock.
"""

import inspect
import json
import logging
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from arena.errors import ArenaError, HostError
from arena.runtime.confinement import Confinement
from arena.runtime.program import Program
from arena.submissions import guarded_pip
from arena.submissions.build_step import BuildError, run_tool
from arena.submissions.contents import Limits, read_folder, require_storable
from arena.submissions.file_store import FileStore
from arena.submissions.intake import meant_by, open_submission
from arena.submissions.kinds import GIT_FILES, stem
from arena.submissions.listing import hash_of
from arena.submissions.names import bot_name
from arena.submissions.package_settings import package_settings, with_only_index

log = logging.getLogger(__name__)

BUILD_LIMITS = Limits(files=200_000, megabytes=8_000)
BUILD_SECONDS = 900
_OF_BINARIES, _OF_SOURCES = 1e9, 1.1e9  # file times: long past, but a zip takes none before 1980

_PIP_INSTALL = ("install", "--target=.", "--progress-bar=off", "--no-input", "--no-compile")
# How pip reports a download that broke off.
_LOST_CONNECTION = re.compile(r"Max retries exceeded|Read timed out|incomplete-download")
# A bot cannot write bytecode, and without it a large package takes many times as long to import.
# The ordinary kind goes stale with a file's time, which the file store does not keep.
_COMPILE = (
    "import compileall, py_compile;"
    "compileall.compile_dir('.', quiet=2,"
    " invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)"
)


def prepare(path: Path, file_store: FileStore, confinement: Confinement) -> Program:
    """Takes in a submission, and builds it."""
    return build(take_in(path, file_store), file_store, confinement)


def take_in(path: Path, file_store: FileStore) -> Program:
    """Stores the files as they are. Nothing runs, and the program is not yet built."""
    with open_submission(path, file_store.root) as (manifest, contents):
        source = file_store.put(contents)
    return Program(manifest, source, files=source, packages=None)


def build(program: Program, file_store: FileStore, confinement: Confinement) -> Program:
    """Installs a program's requirements and runs its build command."""
    manifest = program.manifest
    if manifest.requirements:
        program = replace(
            program, packages=_install(manifest.requirements, file_store, confinement)
        )
    if manifest.build:
        program = replace(
            program, files=_run(manifest.build, program.source, file_store, confinement)
        )
    return program


def default_name(path: Path) -> str:
    """The name of a bot that gives none: its folder's, or its file's without the ending."""
    path = Path(os.path.normpath(meant_by(path).absolute()))
    return bot_name(path.name if path.is_dir() else stem(path))


def _install(requirements: Sequence[str], file_store: FileStore, confinement: Confinement) -> str:
    guards, cap = confinement.guards, _cap(confinement)
    if guards and (options := [each for each in requirements if each.startswith("-")]):
        raise ArenaError(
            "This contest installs packages only from its own index",
            hint=f"remove {options[0].partition('=')[0]} from the bot's requirements.",
        )
    arguments = [*(["--only-binary=:all:"] if guards else []), *requirements]
    index = guards.package_index if guards else None

    def install(folder: Path) -> None:
        folder.mkdir()
        log.info("Installing %s.", ", ".join(requirements))
        network = package_settings(folder)
        network = with_only_index(network, index) if index else network
        run = partial(run_tool, folder=folder, confinement=confinement, seconds=BUILD_SECONDS)
        # -P keeps the folder off the import path: a package there could pass for pip's own.
        python = (sys.executable, "-P")
        pip = ("-c", inspect.getsource(guarded_pip)) if guards else ("-m", "pip")
        try:
            run((*python, *pip, *_PIP_INSTALL, *arguments), network=network, cap=cap)
        except HostError:
            raise
        except ArenaError as error:
            raise _install_error(error, guarded=guards is not None) from error
        run((*python, "-c", _COMPILE), network=None, cap=cap)

    recipe = ("requirements", sys.implementation.cache_tag, *arguments, *filter(None, [index]))
    return _once(recipe, install, "The folder of installed requirements", file_store, cap)


def _install_error(error: ArenaError, guarded: bool) -> ArenaError:
    """Says why pip failed. In a contest the index is the organiser's, and so is its trouble."""
    code = error.code if guarded and isinstance(error, BuildError) else None
    if code == guarded_pip.NAMES_AN_ADDRESS:
        return ArenaError(
            "The bot's requirements would fetch a package from outside this contest's index",
            hint="remove the one that asks for it.",
            output=error.output,
        )
    if code == guarded_pip.INDEX_FAILED or (code and _LOST_CONNECTION.search(error.output)):
        return HostError(
            "The package index does not answer, so no bot is blamed",
            hint="check it and this machine's network.",
            output=error.output,
        )
    rule = " This contest takes only wheels from its own index." if guarded else ""
    return ArenaError(
        "The bot's requirements cannot be installed",
        hint=f"check each name and version.{rule} {error.message}; {error.hint}",
        output=error.output,
    )


def _run(
    command: Sequence[str], source: str, file_store: FileStore, confinement: Confinement
) -> str:
    guards, cap = confinement.guards, _cap(confinement)
    offline = guards is not None and not guards.network

    def run(folder: Path) -> None:
        file_store.verify(source)
        log.info("Building with %s.", shlex.join(command))
        if offline and not confinement.sandboxed:
            log.warning(
                "Without the sandbox this build has the network; in the contest it has none."
            )
        shutil.copytree(
            file_store.folder(source), folder, symlinks=True, copy_function=_writable_copy
        )
        network = None if offline else package_settings(folder)
        run_tool(command, folder, confinement, BUILD_SECONDS, network=network, cap=cap)

    # The key names the rules, so that a build that had the network is not reused in a contest.
    kind = "offline build" if offline and confinement.sandboxed else "capped build"
    recipe = (kind if guards else "dated build", source, *command)
    return _once(recipe, run, "After its build, the bot's folder", file_store, cap)


def _cap(confinement: Confinement) -> Limits | None:
    guards = confinement.guards
    return replace(BUILD_LIMITS, megabytes=guards.megabytes) if guards else None


def _once(
    recipe: Sequence[str],
    make: Callable[[Path], None],
    label: str,
    file_store: FileStore,
    cap: Limits | None,
) -> str:
    """Gives the digest of the folder that `make` fills, and calls that only if it is missing."""
    key = hash_of([json.dumps([sysconfig.get_platform(), *recipe]).encode()])
    if digest := file_store.recall_build(key):
        return digest
    with file_store.scratch() as scratch:
        make(folder := scratch / "bot")
        limits = cap or BUILD_LIMITS
        contents = read_folder(folder, label, limits, lambda path: path.name in GIT_FILES)
        require_storable(contents, label)
        digest = file_store.put(contents)
    file_store.remember_build(key, digest)
    return digest


def _writable_copy(source: str, destination: str) -> None:
    shutil.copyfile(source, destination)
    Path(destination).chmod(0o755)
    # The store keeps no times, so `make` could take a binary that was handed in for up to date.
    with Path(source).open("rb") as file:
        stamp = _OF_BINARIES if b"\0" in file.read(8192) else _OF_SOURCES
    os.utime(destination, (stamp, stamp))
