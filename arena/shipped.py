"""Finds the folders that ship with arena but are not Python packages."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: Literal["bots", "proto"]) -> Path:
    """The folder lies inside the package in a wheel, and beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def house_bots(*, strong: bool = True) -> dict[str, Path]:
    """The house bots' files by name. The strong ones are slow, so default fields leave them out."""
    patterns = ["*.py", "*/*.py", *(["*/strong/*.py"] if strong else [])]
    files = [file for pattern in patterns for file in shipped("bots").glob(pattern)]
    return {file.stem: file for file in sorted(files) if file.parent.name != "starters"}
