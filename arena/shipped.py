"""Finds the files that ship with arena or with a game but are not Python modules."""

import sys
from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: Literal["bots", "proto"]) -> Path:
    """Finds the folder, which lies inside the package in a wheel, and beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def house_bots(*, strong: bool = True) -> dict[str, Path]:
    """The house bots' files by name. The strong ones are slow, so default fields leave them out."""
    patterns = ["*.py", "*/*.py", *(["*/strong/*.py"] if strong else [])]
    files = [file for pattern in patterns for file in shipped("bots").glob(pattern)]
    return {file.stem: file for file in sorted(files) if file.parent.name != "starters"}


def game_file(rules: object, name: str) -> str | None:
    """The text of a file beside a game's Rules class, such as rules.md, if there is one."""
    module = sys.modules[type(rules).__module__]
    path = Path(module.__file__ or "").with_name(name)
    return path.read_text("utf-8") if path.is_file() else None
