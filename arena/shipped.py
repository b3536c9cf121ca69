"""Finds the folders that ship with arena but are not Python packages."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parent


def shipped(folder: Literal["bots", "proto"]) -> Path:
    """The folder lies inside the package in a wheel, and beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder
