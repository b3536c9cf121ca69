"""What the names of a Python bot's files mean."""

import sys
from collections.abc import Collection, Iterable

from arena.errors import ArenaError, call

MANIFEST_FILE = "bot.toml"
_MAIN_SCRIPTS = ("bot.py", "main.py")


def main_script(files: Collection[str], label: str) -> str:
    """Chooses the file to run in a folder whose bot.toml names none. `label` is for messages."""
    scripts = sorted(name for name in files if name.lower().endswith(".py") and "/" not in name)
    if len(scripts) == 1:
        return scripts[0]
    for name in _MAIN_SCRIPTS:
        if found := find_file(name, scripts, label):
            return found
    if scripts:
        raise ArenaError(
            f"{label} holds several Python files ({', '.join(map(repr, scripts[:5]))}); call the "
            f'bot\'s own bot.py, or name it in a {MANIFEST_FILE} with script = "...".',
            hint="If each is a bot, use " + call("submit", each=...) + ".",
        )
    raise ArenaError(
        f"{label} has no Python file at its top and nothing else to run",
        hint=f"add one, or a {MANIFEST_FILE} with a script, a command or an address.",
    )


def find_file(name: str, files: Collection[str], label: str) -> str | None:
    """Finds the file of that name, or else the only one that differs from it in letter case."""
    if name in files:
        return name
    alike = sorted(file for file in files if file.casefold() == name.casefold())
    if len(alike) > 1:
        raise ArenaError(
            f"{label} holds both {alike[0]!r} and {alike[1]!r}", hint="keep one of them."
        )
    return alike[0] if alike else None


def clash_hints(helpers: Iterable[str]) -> list[str]:
    """Names those of the files beside a bot that the standard library hides."""
    return [
        f"{name} cannot be imported, as the standard library has a module of that name; rename it."
        for name in sorted(helpers)
        if name.endswith(".py") and name[:-3] in sys.stdlib_module_names
    ]
