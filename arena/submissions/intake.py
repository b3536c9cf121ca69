"""Reads a submission: a source file, notebook, folder or archive. None of its code runs here."""

import os
import posixpath
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from unicodedata import normalize

from arena.engine.params import split_values
from arena.errors import ArenaError, suggest
from arena.runtime.program import Manifest
from arena.sdk.files import MANIFEST_FILE
from arena.submissions import kinds
from arena.submissions.archive import open_zip, read_zip
from arena.submissions.bot_toml import read_manifest
from arena.submissions.contents import (
    Contents,
    Limits,
    disk_file,
    open_spool,
    outside_link,
    read_folder,
    require_storable,
    unreadable,
)
from arena.submissions.kinds import is_ignored
from arena.submissions.listing import folders_of
from arena.submissions.lone_source import language_of, with_starter_manifest
from arena.submissions.search import from_notebook
from arena.submissions.tar import open_tar

SUBMISSION_LIMITS = Limits(files=10_000, megabytes=500)
_MOST_LAYERS = 4

_Reader = Callable[..., Contents]
"""Lists a submission's files, given `built` as for `is_ignored`."""


@contextmanager
def open_submission(path: Path, store_root: Path) -> Iterator[tuple[Manifest, Contents]]:
    """Opens a bot's files, which never include the file store, until the block ends."""
    path = meant_by(path)
    if _is_folder(path):
        path = _lone_zip(path) or path
    label = str(path)
    with ExitStack() as stack:
        if path.is_dir():
            yield _read(partial(_read_folder, path, store_root), label, stack)
        elif kinds.is_archive(path.name):
            yield _read(_open_archive(path, None, stack), label, stack)
        elif kinds.is_notebook(path.name) or language_of(path.name):
            yield _read(lambda built: Contents({path.name: disk_file(path)}), label, stack)
        elif kinds.is_python(path.name):
            contents = _tidy(Contents({path.name: disk_file(path)}), label)
            yield Manifest(script=normalize("NFC", path.name)), contents
        elif kinds.is_unread_archive(path.name):
            raise ArenaError(f"{path} cannot be opened", hint="pack the bot as a zip or a .tar.gz.")
        elif kinds.is_python(path.stem) or kinds.is_notebook(path.stem):
            raise ArenaError(
                f"{path} has the extra ending {path.suffix}, which some editors add and hide",
                hint=f"rename it to {path.stem}.",
            )
        else:
            raise ArenaError(
                f"{path} is no Python, C++, Java or JavaScript file, notebook, folder, zip or tar",
                hint=f"put a bot in another language into a folder with a {MANIFEST_FILE}.",
            )


def meant_by(path: Path) -> Path:
    """Gives the folder for the path of a bot.toml, and any other path as it is."""
    return path.parent if path.name.lower() == MANIFEST_FILE and os.path.lexists(path) else path


def _is_folder(path: Path) -> bool:
    """Raises unless it is a folder or an ordinary file."""
    try:
        if path.is_dir():
            return True
        if path.is_file():
            return False
        if path.exists():
            raise ArenaError(f"{path} is a pipe, socket or device", hint="give a file or a folder.")
        neighbours = [child.name for child in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        raise unreadable(path, error) from error
    bot, values = split_values(str(path))
    if values and os.path.lexists(bot):
        raise ArenaError(
            f"{path} gives parameters their values, but a bot is entered with its defaults",
            hint=f"write the values into {bot}, or give them where it plays.",
        )
    cure = suggest(path.name, neighbours) if neighbours else "check the path."
    raise ArenaError(f"There is no file or folder {path}", hint=cure)


def _lone_zip(folder: Path) -> Path | None:
    """Finds a zip that is alone in its folder, as course sites hand uploads over."""
    try:
        children = [
            child
            for child in folder.iterdir()
            if not is_ignored(child.name, lambda _: False, built=False)
        ]
        match children:
            case [only] if only.suffix.lower() == ".zip" and stat.S_ISREG(only.lstat().st_mode):
                return only
    except OSError as error:
        raise unreadable(folder, error) from error
    return None


def _read(
    read: _Reader, label: str, stack: ExitStack, layers: int = 0
) -> tuple[Manifest, Contents]:
    """Reads the bot, going into the folder, archive or notebook in which it turns out to lie."""
    if layers > _MOST_LAYERS:
        raise ArenaError(f"{label} lies inside too many archives", hint="pack the bot only once.")
    # Only the manifest tells whether node_modules and the like are needed, so look without first.
    contents = with_starter_manifest(_tidy(read(built=True), label))
    manifest = read_manifest(contents, label)
    if manifest.command and not manifest.build:
        contents = with_starter_manifest(_tidy(read(built=False), label))
        manifest = read_manifest(contents, label)
    found = manifest.script or ""
    if found.endswith("/"):
        inner: _Reader = partial(_only_under, found, read, label)
    elif kinds.is_archive(found):
        spool = stack.enter_context(open_spool())
        spool.add(contents.files[found])
        archive = _open_archive(Path(label, found), spool.file, stack)
        inner = partial(_unpacked_among, contents, found, archive, f"{label}/{found}")
    elif kinds.is_notebook(found):
        return from_notebook(manifest, contents, found, label)
    else:
        return manifest, contents
    return _read(inner, f"{label}/{found.rstrip('/')}", stack, layers + 1)


def _open_archive(path: Path, copy: IO[bytes] | None, stack: ExitStack) -> _Reader:
    """Opens a zip or a tar. One that lay inside another is read from its `copy`."""
    if path.name.lower().endswith(".zip"):
        archive = stack.enter_context(open_zip(path, copy))
        return partial(read_zip, archive, str(path), SUBMISSION_LIMITS)
    try:
        file = copy or stack.enter_context(path.open("rb"))
    except OSError as error:
        raise unreadable(path, error) from error
    file.seek(0)
    return partial(stack.enter_context(open_tar(file, str(path))).read, SUBMISSION_LIMITS)


def _only_under(folder: str, read: _Reader, label: str, *, built: bool) -> Contents:
    contents = _tidy(read(built=built), label)
    return Contents(
        {name: file for name, file in contents.files.items() if name.startswith(folder)},
        {name: target for name, target in contents.links.items() if name.startswith(folder)},
    )


def _unpacked_among(
    outer: Contents, archive: str, read: _Reader, label: str, *, built: bool
) -> Contents:
    """Puts an archive's files in its place. Of those beside it, the documents are left out."""
    inner = _tidy(read(built=built), label)
    beside = {
        name: file
        for name, file in outer.files.items()
        if name != archive and not kinds.is_document(name)
    }
    return Contents({**beside, **inner.files}, inner.links)


def _read_folder(folder: Path, store_root: Path, *, built: bool) -> Contents:
    file_store = Path(os.path.realpath(store_root))

    def leave_out(path: Path) -> bool:
        return path == file_store or is_ignored(
            path.name, lambda name: os.path.lexists(path / name), built=built
        )

    return read_folder(folder, str(folder), SUBMISSION_LIMITS, leave_out)


def _tidy(contents: Contents, label: str) -> Contents:
    """Gives a bot the same paths however it was packed, and checks them."""
    top = _wrapping([*contents.files, *contents.links])

    def inner(name: str) -> str:
        # macOS takes the accents in file names apart, but code that opens them does not.
        return normalize("NFC", f"{name}/".removeprefix(top)[:-1]) or "."

    files = {inner(name): file for name, file in contents.files.items()}
    if len(files) < len(contents.files):
        raise ArenaError(f"{label} holds two files whose names look the same", hint="rename one.")
    folders = {".", *folders_of(files)}
    links = {}
    for name, target in contents.links.items():
        target = _end_of_chain(target, contents)
        if not f"{target}/".startswith(top):
            raise outside_link(label, name)
        # A link to a file counts as a copy, which is what most zip tools make of it.
        if target in contents.files:
            files[inner(name)] = contents.files[target]
        elif inner(target) in folders:
            links[inner(name)] = inner(target)
    SUBMISSION_LIMITS.check(label, len(files), sum(file.size for file in files.values()))
    require_storable(tidied := Contents(files, links), label)
    return tidied


def _wrapping(names: list[str]) -> str:
    """The folders around everything, such as a zip's top folder, with the last slash."""
    shared = posixpath.commonpath(list(map(posixpath.dirname, names))) if names else ""
    return f"{shared}/" if shared else ""


def _end_of_chain(target: str, contents: Contents) -> str:
    for _ in range(40):  # where Linux gives up too
        target = contents.links.get(target, target)
    return target
