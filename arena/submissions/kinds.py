"""What a file of a hand-in is, by its name, and which are left out."""

import re
from collections.abc import Callable
from pathlib import PurePath

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz)$", re.IGNORECASE)
_UNREAD_ARCHIVE = re.compile(r"\.(rar|7z|tar\.(bz2|xz|zst))$", re.IGNORECASE)
_DOCUMENT = re.compile(
    r"\.(pdf|docx?|odt|rtf|pages|pptx?|tex|md|rst|html?)$|(^|/)(readme|licen[cs]e|report)(\.txt)?$",
    re.IGNORECASE,
)
_TOOLING = re.compile(
    r"(^|/)(tests?/.*|(test_[^/]*|[^/]*_tests?|tests?|conftest|setup|noxfile)\.py)$", re.IGNORECASE
)

GIT_FILES = frozenset({".git", ".gitattributes", ".gitignore", ".gitmodules"})
"""Never stored, also after a build: git would obey them in a results folder that is committed."""

LINK_ENDING = ".arena-link"
"""Of the file that remembers a personal link. No bot takes it along, wherever it lies."""

_IGNORED = re.compile(
    r"""
    \.hg | \.svn | \.github | \.idea | \.vscode | \.vs
    | __pycache__ | \.\w+_cache | \.cache | \.hypothesis | \.tox | \.nox | \.ipynb_checkpoints
    | __MACOSX | \.DS_Store | \._.* | Thumbs\.db | desktop\.ini | .*:Zone\.Identifier
    | .*~ | \..*\.sw[op] | \.\#.* | \#.*\#
    | arena\.db(-wal|-shm|-journal)? | .*\.arena-link
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A virtual environment, a conda environment, and a results folder with its secret seeds.
_FOLDER_MARKS = ("pyvenv.cfg", "conda-meta", "arena.db")


def is_python(name: str) -> bool:
    return name.lower().endswith(".py")


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def is_unread_archive(name: str) -> bool:
    """Whether it is an archive of a kind that arena does not open."""
    return bool(_UNREAD_ARCHIVE.search(name))


def is_document(name: str) -> bool:
    return bool(_DOCUMENT.search(name))


def is_tooling(name: str) -> bool:
    """Whether it tests or packages the bot."""
    return bool(_TOOLING.search(name))


def stem(path: PurePath) -> str:
    """Gives a file's name without its ending, which may be .tar.gz."""
    return _ARCHIVE.sub("", path.name) if is_archive(path.name) else path.stem


def is_ignored(name: str, holds: Callable[[str], bool], *, built: bool) -> bool:
    """Judges a file or folder by its name and by the names directly inside it.

    A bot that is `built` also does without what its build makes again. Cargo, for one, marks its
    output with CACHEDIR.TAG.
    """
    if name in GIT_FILES or _IGNORED.fullmatch(name) or any(map(holds, _FOLDER_MARKS)):
        return True
    return built and (name == "node_modules" or holds("CACHEDIR.TAG"))
