"""What is left out of a submission."""

import re
from collections.abc import Callable

GIT_FILES = frozenset({".git", ".gitattributes", ".gitignore", ".gitmodules"})
"""Never stored, also after a build: git would obey them in a results folder that is committed."""

_IGNORED = re.compile(
    r"""
    \.hg | \.svn | \.github | \.idea | \.vscode | \.vs
    | __pycache__ | \.\w+_cache | \.cache | \.hypothesis | \.tox | \.nox | \.ipynb_checkpoints
    | __MACOSX | \.DS_Store | \._.* | Thumbs\.db | desktop\.ini | .*:Zone\.Identifier
    | .*~ | \..*\.sw[op] | \.\#.* | \#.*\#
    | arena\.db(-wal|-shm|-journal)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A virtual environment, a conda environment, and a results folder with its secret seeds.
_FOLDER_MARKS = ("pyvenv.cfg", "conda-meta", "arena.db")


def is_ignored(name: str, holds: Callable[[str], bool], *, built: bool) -> bool:
    """Judges a file or folder by its name and by the names directly inside it.

    A bot that is `built` also does without what its build makes again. Cargo, for one, marks its
    output with CACHEDIR.TAG.
    """
    if name in GIT_FILES or _IGNORED.fullmatch(name) or any(map(holds, _FOLDER_MARKS)):
        return True
    return built and (name == "node_modules" or holds("CACHEDIR.TAG"))
