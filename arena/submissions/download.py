"""Opens what a course system hands out, zipped or unpacked, and tells whose each part is."""

import logging
import os
import re
import stat
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from arena.errors import ArenaError, call
from arena.submissions import course_systems
from arena.submissions.archive import name_in_zip, open_zip, read_zip
from arena.submissions.class_list import CANVAS, GITHUB
from arena.submissions.contents import (
    Contents,
    File,
    disk_file,
    outside_link,
    read_folder,
    require_storable,
    special_file,
    unreadable,
)
from arena.submissions.course_systems import Accounts, Download, Folder, Part
from arena.submissions.intake import SUBMISSION_LIMITS
from arena.submissions.kinds import is_ignored
from arena.submissions.listing import Listing, hash_of
from arena.text import listed

log = logging.getLogger(__name__)

_MOST_WRAPPINGS = 5

# Canvas's mark on a file that it has seen before: a count, or after many a UUID.
_RESENT = re.compile(r"(?<=.)-(?:\d{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})(?=(?:\.tar)?\.\w+$|$)")
_CODE = (
    *(".py", ".ipynb", ".toml", ".js", ".mjs", ".ts", ".c", ".h", ".cc", ".cpp", ".hpp", ".java"),
    *(".kt", ".cs", ".go", ".rs", ".hs", ".jl", ".lua", ".rb", ".sh"),
)
_ARCHIVES = (".zip", ".gz", ".tgz", ".tar")
_REPORTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx")
# A bot may need such files, but a hand-in that has only these holds no bot.
_NOTES = (".txt", ".md", ".html", ".png", ".jpg", ".jpeg")
_METADATA = "metadata.yml"


@contextmanager
def open_download(path: Path, accounts: Accounts | None = None) -> Iterator[Download]:
    """Lists the hand-ins."""
    users, endings = ((accounts or {}).get(kind, ()) for kind in (CANVAS, GITHUB))
    with _open(path) as top:
        for folder in _wrappings(top):
            if download := course_systems.recognise(folder, users) or course_systems.classroom(
                folder, endings
            ):
                break
        else:
            raise ArenaError(
                f"{path} is no download of Canvas, Moodle, Gradescope or GitHub Classroom, "
                f"as it holds {listed(sorted(folder.children), 3) or 'nothing'}",
                hint="enter a folder of entries with " + call("submit", each=...) + ".",
            )
        if download.strays:
            log.warning("Left out, as they are nobody's hand-in: %s.", listed(download.strays))
        yield download


def refuse_download(path: Path, as_entries: bool, roster: bool = False) -> None:
    """Raises if a submitted path is plainly a download, and warns if it may be one.

    A folder of entries is refused only beside a roster, as its files can be entered as they are.
    """
    if not (download := _likely_download(path)):
        return
    cure = "enter it with " + call("collect", str(path))
    # bot_2030_1_final.py only looks like Canvas's, and a folder of git clones like Classroom's.
    by_chance = download.system == "Canvas" and len(download.hand_ins) == 1
    enterable = path.is_dir() and (not roster or download.system == course_systems.CLASSROOM)
    if not (by_chance or (as_entries and enterable)):
        raise ArenaError(f"{path} is a download from {download.system}", hint=cure + ".")
    log.warning(f"If {path} is a download from {download.system}, " + cure + " instead.")


def _likely_download(path: Path) -> Download | None:
    with suppress(ArenaError), _open(path) as top:
        for folder in _wrappings(top):
            download = course_systems.recognise(folder)
            if len(folder.children) > 1 and all(map(folder.is_clone, folder.children)):
                download = download or course_systems.classroom(folder, ())
            if download and not any(s.lower().endswith((".py", ".toml")) for s in download.strays):
                return download if len(download.strays) < len(download.hand_ins) else None
    return None


@contextmanager
def _open(path: Path) -> Iterator[Folder]:
    if os.path.isdir(path):  # noqa: PTH112
        yield _OnDisk(path)
    elif os.path.isfile(path) and path.suffix.lower() == ".zip":  # noqa: PTH113
        with open_zip(path) as archive:
            yield _InZip(archive, path.stem, "", archive.infolist())
    else:
        raise ArenaError(f"{path} is no folder or zip", hint="give the course system's download.")


def _wrappings(folder: Folder) -> Iterator[Folder]:
    """Gives a folder, and in turn each that is alone in the last."""
    for _ in range(_MOST_WRAPPINGS):
        yield folder
        if list(folder.children.values()) != [True]:
            return
        folder = folder.inside(*folder.children)


def _is_shown(name: str) -> bool:
    return not (name.startswith(".") or is_ignored(name, lambda _: False, built=False))


class _OnDisk:
    def __init__(self, path: Path) -> None:
        self._path, self.name = path, path.absolute().name
        try:
            shown = sorted(child for child in path.iterdir() if _is_shown(child.name))
            self.children = {child.name: child.is_dir() for child in shown}
        except OSError as error:
            raise unreadable(path, error) from error

    def inside(self, child: str) -> Folder:
        return _OnDisk(self._path / child)

    def is_clone(self, child: str) -> bool:
        return os.path.lexists(self._path / child / ".git")

    def commit_times(self, child: str) -> list[int]:
        # The clone's own settings must start nothing: rev-list runs no hook, and may not fetch.
        try:
            listing = subprocess.run(
                ["git", "--git-dir=.git", "rev-list", "--timestamp", "HEAD", "--"],
                cwd=self._path / child,
                env=os.environ | {"GIT_ALLOW_PROTOCOL": ""},
                capture_output=True,
                timeout=10,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return []
        return [int(line.split()[0]) for line in listing.stdout.splitlines()]

    def read(self, child: str, label: str) -> Contents:
        path = self._path / child
        try:
            mode = path.lstat().st_mode
        except OSError as error:
            raise unreadable(label, error) from error
        if stat.S_ISDIR(mode):
            return read_folder(path, label, SUBMISSION_LIMITS, _is_left_out)
        if not stat.S_ISREG(mode):
            raise (outside_link if stat.S_ISLNK(mode) else special_file)(label, child)
        return Contents({"": disk_file(path)})


def _is_left_out(path: Path) -> bool:
    return is_ignored(path.name, lambda name: os.path.lexists(path / name), built=False)


class _InZip:
    def __init__(self, archive: ZipFile, name: str, prefix: str, members: list[ZipInfo]) -> None:
        self._archive, self.name, self._prefix = archive, name, prefix
        self._members: dict[str, list[ZipInfo]] = defaultdict(list)
        self.children: dict[str, bool] = {}
        for member in members:
            child, slash, _ = _path_in_zip(member).removeprefix(prefix).partition("/")
            if child and _is_shown(child):
                self._members[child].append(member)
                self.children[child] = bool(slash)

    def inside(self, child: str) -> Folder:
        return _InZip(self._archive, child, f"{self._prefix}{child}/", self._members[child])

    def is_clone(self, child: str) -> bool:
        git = f"{self._prefix}{child}/.git/"
        return any(_path_in_zip(member).startswith(git) for member in self._members[child])

    def commit_times(self, child: str) -> list[int]:
        return []

    def read(self, child: str, label: str) -> Contents:
        only, top = self._members[child], f"{self._prefix}{child}/"
        found = read_zip(self._archive, label, SUBMISSION_LIMITS, built=False, only=only)

        def inner(name: str) -> str:
            return f"{name}/".removeprefix(top)[:-1]

        for name, target in found.links.items():
            if not (inner(name) and f"{target}/".startswith(top)):
                raise outside_link(label, inner(name) or child)
        return Contents(
            {inner(name): file for name, file in found.files.items()},
            {inner(name): inner(target) or "." for name, target in found.links.items()},
        )


def _path_in_zip(member: ZipInfo) -> str:
    return name_in_zip(member).replace("\\", "/").removeprefix("./")


def gather(folder: Folder, parts: Sequence[Part], label: str) -> Contents:
    """Lists a hand-in's files under their own names, without its reports."""
    files: dict[str, File] = {}
    links: dict[str, str] = {}
    resent = []
    for part in parts:
        contents = folder.read(part.child, label)
        if part.name in (".", ".."):
            raise ArenaError(f"{label} holds a file named {part.name!r}", hint="rename it.")
        files |= {name or part.name: file for name, file in contents.files.items()}
        links |= contents.links
        resent += [part.name] if part.number else []
    files = _with_first_names(files, resent)
    files = {name: file for name, file in files.items() if not _is_report(name)}
    SUBMISSION_LIMITS.check(label, len(files), sum(file.size for file in files.values()))
    require_storable(gathered := Contents(files, links), label)
    return gathered


def holds_no_entry(contents: Contents) -> bool:
    names = [name.lower() for name in contents.files]  # Notepad may save bot.py as bot.py.txt
    return all(name.endswith(_NOTES + _REPORTS) and not name.endswith(".py.txt") for name in names)


def digest_of(contents: Contents) -> str:
    """Gives the name that these files have in the file store."""
    hashes = {name: hash_of(file.chunks()) for name, file in contents.files.items()}
    return hash_of([Listing(hashes, contents.links).encode()])


def unpack(contents: Contents, folder: Path) -> None:
    """Writes the files, and only then the links, so that nothing is written through one."""
    for name in (*contents.files, *contents.links):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, file in contents.files.items():
        with (folder / name).open("wb") as copy:
            copy.writelines(file.chunks())
    for name, target in contents.links.items():
        (folder / name).symlink_to(os.path.relpath(folder / target, (folder / name).parent))


def _is_report(name: str) -> bool:
    return name == _METADATA or ("/" not in name and name.lower().endswith(_REPORTS))


def _with_first_names(files: Mapping[str, File], resent: Sequence[str]) -> dict[str, File]:
    """Takes Canvas's marks off those names, given oldest first. The latest of a name wins."""
    firsts = {name: _RESENT.sub("", name, count=1) for name in resent}
    if all(name == first for name, first in firsts.items()):
        return dict(files)
    starts = (next(f.chunks(), b"") for n, f in files.items() if not n.lower().endswith(_NOTES))
    texts = b"\n".join(start for start in starts if b"\0" not in start)  # code in any language
    restored = {}
    for name, first in firsts.items():
        data = not name.lower().endswith(_CODE + _ARCHIVES)
        # Data may well be numbered by its author, as in layer-1.npy and layer-2.npy.
        numbered = data and list(firsts.values()).count(first) > 1
        named = os.fsencode(Path(name).stem if data else name) in texts
        restored[name if numbered or named else first] = files[name]
    return restored
