"""Writes docs/commands.md and the table of docs/settings.md, from the code that declares them."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from arena.cli import COMMANDS, SUMMARIES, arena
from arena.settings.declared import DECLARED

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
SETTINGS_PAGE = PAGE.with_name("settings.md")
INTRODUCTION = """\
# Commands

<!-- Written by scripts/generate_reference.py from the commands' help. Do not edit it here. -->

A BOT is a name, `name@version` or a path. Only `submit` and `tournament` enter a path as a bot.
Tables go to standard output, and progress and warnings to standard error. The exit code is 0 on
success, 2 for wrong usage, 130 on Ctrl-C and otherwise 1, unless a command says more.
[Tab completion](tutorial.md#complete-commands-with-tab) knows all of this page."""


def reference() -> str:
    root = click.Context(arena, info_name="arena")
    parts = [INTRODUCTION]
    for title, commands in COMMANDS.items():
        rows = [f"| [`{name}`](#arena-{name}) | {summary} |" for name, summary in commands.items()]
        parts.append("\n".join([f"| {title} | |", "|---|---|", *rows]))
    for name in SUMMARIES:
        command = arena.get_command(root, name)
        assert command
        parts += _section(command, click.Context(command, root, name))
    return "\n\n".join(parts) + "\n"


def settings_page() -> str:
    """Gives the page with its table written anew, between the two comments that mark it."""
    rows = ["| Key | | Example | Default | Public |", "|---|---|---|---|---|"]
    for name, each in DECLARED.items():
        cells = f"`{name.replace('_', '-')}`", each.help, f"`{each.example}`", each.default or ""
        rows.append(f"| {' | '.join(cells)} | {'✓' if each.public else ''} |")
    table = "\n".join(["<!-- settings -->", "", *rows, "", "<!-- /settings -->"])
    page = SETTINGS_PAGE.read_text("utf-8")
    return re.sub("<!-- settings -->.*<!-- /settings -->", lambda _: table, page, flags=re.DOTALL)


def _section(command: click.Command, context: click.Context) -> Iterator[str]:
    yield f"## {context.command_path}"
    yield f"```text\n{context.command_path} {' '.join(command.collect_usage_pieces(context))}\n```"
    yield inspect.cleandoc(command.help or "")
    flags = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    yield "\n".join(["| Flag | | Default |", "|---|---|---|", *(_row(f, context) for f in flags)])


def _row(flag: click.Option, context: click.Context) -> str:
    """Not click's own help record, whose wording changes from release to release."""
    text, _, default = (flag.help or "").partition("  [default: ")
    default = default.removesuffix("]")
    if flag.show_default:
        default = str(flag.default)
    value = "" if flag.is_flag else f" {flag.make_metavar(context)}"
    cells = [f"`{flag.opts[0]}{value}`", text, "Required" if flag.required else default]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
    SETTINGS_PAGE.write_text(settings_page(), "utf-8")
