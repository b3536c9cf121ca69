"""Tells whether two bots are the same apart from comments, spacing and the names of their files."""

import ast
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from arena.runtime.program import Program
from arena.sdk.files import MANIFEST_FILE
from arena.submissions import kinds
from arena.submissions.contents import MEGABYTE, disk_file
from arena.submissions.file_store import FileStore
from arena.submissions.listing import Listing, hash_of
from arena.submissions.python_source import Source

_LIKE_C = {".c", ".cc", ".cpp", ".h", ".hpp", ".cs", ".go", ".java", ".kt", ".rs"}
_LIKE_C |= {".js", ".cjs", ".mjs", ".ts"}
_C_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
    | ( "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? | \w+ | \S )""",
    re.VERBOSE | re.DOTALL,
)
_IN_THE_MANIFEST = (MANIFEST_FILE, "requirements.txt")


def fingerprint(program: Program, file_store: FileStore) -> str | None:
    """Hashes a bot's code and data, without its tests and documents. None if it has none."""
    parts = sorted(
        _essence(file_store.blob_path(blob), Path(name).suffix.lower())
        for name, blob in Listing.decode(file_store.listing(program.source)).files.items()
        if name == program.manifest.script
        or not (
            kinds.is_document(name) or kinds.is_tooling(name) or name.lower() in _IN_THE_MANIFEST
        )
    )
    script = program.manifest.script and "bot.py"
    manifest = replace(program.manifest, name=None, author=None, script=script)
    return hash_of(part.encode() for part in [manifest.to_json(), *parts]) if parts else None


@lru_cache(maxsize=4096)
def _essence(blob: Path, ending: str) -> str:
    """Hashes what matters of a stored file. Of data, all does, and its name is that hash."""
    if ending not in {".py", *_LIKE_C} or (file := disk_file(blob)).size > MEGABYTE:
        return blob.name
    source = Source(file)
    if ending in _LIKE_C:
        tokens = list(filter(None, _C_TOKEN.findall(source.text)))
    elif source.tree:
        tokens = list(map(_describe, _working_nodes(source.tree)))
    else:
        return blob.name
    return hash_of([repr(tokens).encode()])


def _working_nodes(tree: ast.Module) -> list[ast.AST]:
    """Lists the nodes, without `pass` and the strings that stand alone."""
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = filter(_does_something, body)
    return list(ast.walk(tree))


def _does_something(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return False
    return True


def _describe(node: ast.AST) -> str:
    """Describes one node without its children, as `ast.dump` fails on a deep tree."""

    def shape(value: object) -> object:
        if isinstance(value, list):
            return list(map(shape, value))
        return "node" if isinstance(value, ast.AST) else hex(value) if type(value) is int else value

    return f"{type(node).__name__}{[shape(value) for _, value in ast.iter_fields(node)]!a}"
