"""Remarks on a Python bot's files, made without running any."""

import ast
import posixpath
import warnings
from pathlib import Path

from arena.runtime.program import Manifest
from arena.sdk.files import clash_hints

_LARGEST_SOURCE = 1 << 20


def remarks_on(manifest: Manifest, folder: Path) -> list[str]:
    """Says what its author may not expect: another Bot class is idle, or a helper is hidden."""
    if not manifest.script:
        return []
    script = folder / manifest.script
    beside = [path for path in sorted(script.parent.glob("*.py")) if path != script]
    used = _imports(_parse(script))
    idle = [path.name for path in beside if path.stem not in used and defines_a_bot(path)]
    hints = clash_hints(path.name for path in beside)
    if not idle:
        return hints
    cure = f'write script = "{posixpath.join(posixpath.dirname(manifest.script), idle[0])}"'
    others = f"{' and '.join(idle[:3])} {'have' if idle[1:] else 'has'} a Bot class too"
    return [f"It runs {manifest.script}, but {others}; to run that, {cure} in a bot.toml.", *hints]


def defines_a_bot(path: Path) -> bool:
    classes = (node for node in ast.walk(_parse(path)) if isinstance(node, ast.ClassDef))
    return any(
        isinstance(base, ast.Name | ast.Attribute) and ast.unparse(base).split(".")[-1] == "Bot"
        for each in classes
        for base in each.bases
    )


def _imports(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    names = {node.name for node in nodes if isinstance(node, ast.alias)}
    return names | {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}


def _parse(path: Path) -> ast.AST:
    """Parses a file. One that cannot be parsed counts as empty."""
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read(_LARGEST_SOURCE))
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])
