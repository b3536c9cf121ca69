"""Respells the settings and calls in the library's messages as flags and commands."""

import ast
import re
import shlex
from contextlib import suppress

import click

from arena.cli import SUMMARIES

FOLDER = "arena.folder"
"""The key in click's context of a results folder that a suggested command must name."""


def respell(text: str) -> str:
    """Turns `jobs=` into --jobs, and `void(3, undo=True)` into `arena void 3 --undo`."""
    return re.sub(r"`([a-z_]+)([=(][^`\n]*)`", _respelled, text)


def _respelled(found: re.Match[str]) -> str:
    name, rest = found[1], found[2]
    with suppress(SyntaxError, ValueError, RecursionError):  # somebody else's words
        if rest == "=":
            return _flag(name)
        if rest[0] == "=":
            return shlex.join(_words(f"f({name}{rest})"))
        if name in SUMMARIES:
            context = click.get_current_context(silent=True)
            folder = (
                ["--results", context.meta[FOLDER]] if context and FOLDER in context.meta else []
            )
            return f"`{shlex.join(['arena', name, *_words(name + rest), *folder])}`"
    return found[0]


def _words(source: str) -> list[str]:
    if not isinstance(call := ast.parse(source, mode="eval").body, ast.Call):
        raise ValueError(source)
    words = [str(ast.literal_eval(argument)) for argument in call.args]
    for keyword in call.keywords:
        value = ast.literal_eval(keyword.value)
        words += [
            _flag(keyword.arg or ""),
            *([] if value is True or value is ... else [str(value)]),
        ]
    return words


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
